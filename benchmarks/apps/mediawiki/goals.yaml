create-page:
  url: /index.php
  goal: >-
    Create the page "Bike shed" with the text "The key hangs behind the front desk." and the summary
    "First version".
  flow: create-page
edit-section:
  url: /index.php
  goal: On the page Harbour parking, change "front desk" to "gatehouse". Mark it as a minor edit.
  flow: edit-section
block-user:
  url: /index.php
  goal: >-
    Block whoever last edited Market parking for one week, for the listed reason "Spamming links to external
    sites". Do not stop them from creating accounts, and leave the page as it is.
  flow: block-user
set-preferences:
  url: /index.php
  goal: Set my real name to Wiki Keeper and my skin to MonoBook, and have my edits marked as minor by default.
  flow: set-preferences
count-parking:
  url: /index.php
  goal: How many pages have a title that ends in "parking" or "visitors"? Answer with the number alone.
  answer: "18"
largest-office:
  url: /index.php
  goal: >-
    Which has room for the most people, Old Town office, Airport office or Riverside office? Answer with the
    page's title alone.
  answer: Airport office
delete-histories:
  url: /index.php
  goal: Delete the pages about the history of the Campus, Quarry and Lakeside sites.
  changes:
    page Campus history: null
    page Quarry history: null
    page Lakeside history: null
