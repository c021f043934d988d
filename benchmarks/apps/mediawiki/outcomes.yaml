# What each flow must change in the app's records. Nothing else may change.
create-page:
  page Bike shed: {text: The key hangs behind the front desk., summary: First version}
edit-section:
  page Harbour parking:
    text: |
      About the Harbour site: parking.

      == Details ==
      There is room for 29 people.

      == Contact ==
      Ask at the gatehouse.

      [[Category:Harbour]]
    minor: 1
    summary: "*"
move-page:
  page Quarry visitors: null
  page Quarry guests: {text: "About the Quarry site: visitors.*", minor: 1, summary: "*: clearer name"}
delete-page:
  page Campus history: null
protect-page:
  page Airport safety rules: {protection: "edit=sysop, move=sysop", minor: 1, summary: "*: Approved wording *"}
undo-edit:
  page Market parking: {text: "About the Market site: parking.*[[Category:Market]]", summary: Remove spam}
block-user:
  user Joann: {blocked: 7.0 days, block_reason: Spamming links to external sites}
set-preferences:
  user Admin: {real_name: Wiki Keeper}
  preference skin: {value: monobook}
  preference minordefault: {value: 1}
make-administrator:
  user Omar: {groups: sysop}
start-discussion:
  page Talk:Hilltop equipment: {text: "== Broken ladder ==\n\nWho can order a new one?", summary: "*"}
watch-page:
  watched Lakeside opening hours: {}
create-account:
  user Lena: {real_name: Lena Baker}
