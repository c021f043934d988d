"""Which labels mean the same."""

import pytest

from webagent.language.labels import difference, mean_the_same


@pytest.mark.parametrize(
    ("old", "same", "different"),
    [
        ("Log in", ["Sign in", "Login", "LOG IN →"], ["Log out", "Sign up", "Log in as admin"]),
        ("Add to basket", ["Add to cart", "+ Add to my bag"], ["Add to wish list", "Remove from basket"]),
        ("Save", ["Save changes", "Update"], ["Don’t save", "Save & close", "Save as draft", "Publish"]),
        ("Delete", ["Remove", "Delete…"], ["Delete account", "Delete all", "Delete permanently", "Archive"]),
        ("Delete my file", ["Remove my file"], ["Delete file", "Delete my files", "Delete my folder"]),
        ("Send test email", ["Send a test e-mail"], ["Send email"]),
        ("Follow", ["Follow now"], ["Unfollow"]),
        ("Assign to me", ["Assign to myself"], ["Assign to team"]),
        ("Pay $5", ["Pay $5 now"], ["Pay $50", "Pay €5", "Pay $5 later", "Pay $5.50", "Pay"]),
        ("Convert EUR to USD", [], ["Convert USD to EUR"]),
        ("Choose plan A", ["Pick plan A"], ["Choose plan", "Choose plan A+", "Choose plan B"]),
        ("Email", ["Email address *", "E-mail (optional)"], ["Billing email", "Phone"]),
        ("Issues", ["View issues"], ["Open issues"]),
    ],
)
def test_labels(old, same, different):
    assert [new for new in same + different if mean_the_same(old, new)] == same
    assert [new for new in same + different if difference(old, new)] == different


def test_a_label_may_gain_the_object_that_the_instruction_gives_it():
    assert mean_the_same("Delete", "Delete draft", "Delete the draft")
    assert not mean_the_same("Delete", "Delete account", "Click Delete in the Account section")
