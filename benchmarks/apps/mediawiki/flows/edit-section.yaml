name: Correct one section
url: /index.php?title=Category:Harbour
steps:
  - do: Open Harbour parking
  - do: Click the edit link next to the Contact heading
  - do: In the editor, replace "front desk" with "gatehouse"
  - do: Tick "This is a minor edit"
  - do: Save changes
  - expect: {text: Ask at the gatehouse., absent: Show preview}
