name: Start a discussion
url: /index.php?title=Hilltop_equipment
steps:
  - do: Click the Discussion tab
  - do: Click Add topic
  - do: Type "Broken ladder" into the Subject field
  - do: Type "Who can order a new one?" into the message box below it
  - do: Click Show preview
  - expect: {text: this is only a preview}
  - do: Click Save page
  - expect: {text: "Who can order a new one?", absent: this is only a preview}
