name: Fill in the profile
url: /
steps:
  - do: Click my avatar in the top right corner
  - do: Select Settings
  - do: Fill in Full Name with "Transit Team" and Location with "Depot 4"
  - do: Put https://transit.example.test in the website field
  - do: Turn on Hide Email Address
  - do: Click Update Profile
  - expect: {text: Your profile has been updated}
