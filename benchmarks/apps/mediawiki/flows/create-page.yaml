name: Create a page
url: /index.php
steps:
  - do: Type "Bike shed" in the search box and press Enter
  - do: Click the red "Bike shed" link
  - do: Write "The key hangs behind the front desk." in the big text area
  - do: Put "First version" in the Summary
  - do: Hit Save page
  - expect: {text: The key hangs behind the front desk., absent: Creating Bike shed}
