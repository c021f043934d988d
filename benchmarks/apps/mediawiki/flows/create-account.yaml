name: Create an account for a colleague
url: /index.php?title=Special:SpecialPages
steps:
  - do: Under Login / create account, click Create account
  - do: 'Username: Lena'
  - do: Set the password to "pickled-Walnut-77"
  - do: Repeat "pickled-Walnut-77" in Confirm password
  - do: Please enter Lena Baker in the Real name field
  - do: Submit the form with the Create account button
  - expect: {text: has been created}
