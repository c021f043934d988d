name: Add a user who may edit
url: /admin/
steps:
  - do: Open Settings in the left-hand menu
  - do: Then click on Users
  - do: Click on the Add a user link at the top
  - do: Enter lena as the username and lena@example.test as the email
  - do: For the first name, type Lena
  - do: The last name is Baker
  - do: Type "pickled-Walnut-77" in the Password field
  - do: Type "pickled-Walnut-77" again in Password confirmation
  - do: Switch to the Roles tab
  - do: Check the Editors box
  - do: Click Create
  - expect: {text: [Lena Baker, created]}
