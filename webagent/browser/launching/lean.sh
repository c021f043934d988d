#!/bin/sh
# Starts the browser named by --webagent-browser without the two hidden pages of its address bar, which
# every window would load: they cost three times as much as the window itself. Playwright cannot pass this
# on, because a second --disable-features would replace its own. So would our --enable-features.
for flag; do
  shift
  case $flag in
    --webagent-browser=*) browser=${flag#*=} ;;
    --disable-features=*) set -- "$@" "$flag,WebUIOmniboxPopup,WebUIOmniboxAimPopup" ;;
    --enable-features=WebMCP) ;;
    --enable-features=*) set -- "$@" "$flag,WebMCP" ;;
    *) set -- "$@" "$flag" ;;
  esac
done
exec "$browser" "$@"
