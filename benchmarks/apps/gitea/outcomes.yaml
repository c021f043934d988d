# What each flow must change in the app's records. Nothing else may change.
# Labels go by number: 1 bug, 2 feature, 3 docs, 4 urgent, 5 stale.
report-bug:
  issue transit#33:
    {title: Night buses are missing, body: Route N4 is not listed after midnight., labels: 1, assignees: omar}
close-with-comment:
  issue transit#6: {closed: 1, comments: Shipped in the last update.}
bulk-milestone:
  issue transit#17: {milestone: Autumn release}
  issue transit#21: {milestone: Autumn release}
  issue transit#29: {milestone: Autumn release}
rename-label:
  label 3: {name: documentation, description: Guides and help pages}
new-milestone:
  milestone Winter release: {due: "2031-12-15"}
  milestone Spring release: {closed: 1}
edit-config:
  branch transit/main:
    config.toml: |
      name = "transit"
      timeout = 45
      retries = 3
remove-collaborator:
  collaborator ann of transit: null
  collaborator omar of transit: {mode: 1}
edit-profile:
  user admin:
    {full_name: Transit Team, location: Depot 4, website: "https://transit.example.test", keep_email_private: 1}
new-repository:
  repository admin/fare-tables:
    {description: Prices by zone, is_private: 1, watchers: 1, default_branch: main, units: "*"}
  branch fare-tables/main: {LICENSE: MIT License*, README.md: "*Prices by zone"}
delete-repository:
  repository admin/prototype: null
  branch prototype/main: null
reword-issue:
  issue transit#3: {title: Map needs a legend, body: Reported by 16 riders. Mostly tourists.}
restrict-user:
  user joann: {is_restricted: 1}
