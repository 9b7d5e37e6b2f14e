# shellcheck shell=sh
# For the transcripts of pbs_web. Sourced after helpers.sh.

# serve COMMAND...: run pbs_web on a free port until it follows the server, and set $URL.
serve() {
	rm -f "$WORK/web.url"
	"$@" --listen "127.0.0.1:${PORT:-0}" >"$WORK/web.url" 2>>"$WORK/web.log" 3>&- 4<&- &
	WEB=$!
	wait_for test -s "$WORK/web.url" && URL=$(cat "$WORK/web.url") && wait_for fetch api/v1/summary --fail
}
stop_serving() { kill "$WEB" && wait "$WEB"; }

# fetch PATH [CURL-ARGUMENT]...   answer: the same, with the status first.
fetch() {
	_path=$1
	shift
	curl --disable --silent --show-error --globoff --noproxy '*' --max-time 60 "$@" "$URL$_path"
}
answer() { fetch "$@" --output "$WORK/web.body" --write-out '%{http_code} ' && norm <"$WORK/web.body"; }

# api PATH FILTER: what jq makes of a document.   becomes PATH FILTER TEXT: wait until that is TEXT.
api() { fetch "api/v1/$1" | jq --compact-output --raw-output "$2" | norm; }
api_says() { [ "$(api "$1" "$2")" = "$3" ]; }
becomes() { wait_for api_says "$@" || api "$1" "$2"; }
