name: Protect a page
url: /index.php?title=Airport_safety_rules
steps:
  - do: Hover over More
  - do: Click Protect
  - do: Under Edit, choose "Allow only administrators"
  - do: Enter "Approved wording" as the additional reason
  - do: Scroll to the bottom and press Confirm
  - expect: {text: Ask at the front desk., absent: Confirm protection}
