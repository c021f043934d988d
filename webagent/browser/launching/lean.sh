#!/bin/sh
# Starts the browser named by --webagent-browser with what Playwright cannot pass on.
# - It leaves out the two hidden pages of the address bar, which cost three times as much as a window, and
#   keeps a frame from one page of a site to the next, which saves a tenth of the browser's work.
# - It joins our features to Playwright's, which a second --disable-features or --enable-features replaces.
# - It puts --webagent-preferences into Playwright's throwaway profile. A profile of ours would open a blank
#   window, which takes a third of the start.
browser='' preferences='' profile='' features=''
for flag; do
  shift
  case $flag in
    --webagent-browser=*) browser=${flag#*=} ;;
    --webagent-preferences=*) preferences=${flag#*=} ;;
    --user-data-dir=*) profile=${flag#*=} && set -- "$@" "$flag" ;;
    --disable-features=*) set -- "$@" "$flag,WebUIOmniboxPopup,WebUIOmniboxAimPopup,RenderDocument" ;;
    --enable-features=*) features=${features:+$features,}${flag#*=} ;;
    *) set -- "$@" "$flag" ;;
  esac
done
if [ -n "$preferences" ]; then # they are a guard, so the browser does not start without them
  mkdir -p "${profile:?}/Default" && printf %s "$preferences" > "$profile/Default/Preferences" || exit
fi
exec "$browser" "--enable-features=$features" "$@"
