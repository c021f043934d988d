report-bug:
  url: /
  goal: >-
    In admin/transit, open an issue titled "Night buses are missing" with the text "Route N4 is not listed after
    midnight." Label it bug and assign it to omar.
  flow: report-bug
new-repository:
  url: /
  goal: Create a private repository fare-tables, described as "Prices by zone", under the MIT license.
  flow: new-repository
edit-config:
  url: /admin/transit
  goal: Raise the timeout in config.toml to 45, and commit it to main.
  flow: edit-config
reword-issue:
  url: /admin/transit/issues
  goal: >-
    Rename the issue "Map lacks a help page" to "Map needs a legend", and add the sentence "Mostly tourists." to
    the end of its description, on the same line.
  flow: reword-issue
count-unplanned:
  url: /admin/transit/issues
  goal: How many open issues have "offline" in their title and no milestone? Answer with the number alone.
  answer: "5"
most-reported:
  url: /admin/transit/issues
  goal: >-
    Of the issues whose title starts with "Fares", which was reported by the most riders? Answer with its number
    alone, in digits.
  answer: "17"
close-help-pages:
  url: /admin/transit/issues
  goal: Close every issue whose title says that something lacks a help page.
  changes:
    issue transit#3: &closed {closed: 1}
    issue transit#7: *closed
    issue transit#11: *closed
    issue transit#15: *closed
    issue transit#19: *closed
    issue transit#23: *closed
    issue transit#27: *closed
    issue transit#31: *closed
postpone-bugs:
  url: /admin/transit
  goal: Move the issues labelled bug from the Spring release milestone to Autumn release.
  changes:
    issue transit#8: &postponed {milestone: Autumn release}
    issue transit#20: *postponed
    issue transit#32: *postponed
