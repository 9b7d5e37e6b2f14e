# shellcheck shell=sh
# Sourced by the transcripts of Maui's commands, instead of helpers.sh.

# shellcheck source=/dev/null
. "$TESTDIR/../helpers.sh"

# Rounds lengths of time to five minutes, and hides dates and the caller's names. What is aligned
# to the right keeps its column.
cat >"$WORK/.steady.py" <<'END'
import re, sys

def rounded(match):
    seconds = sum(int(n or 0) * unit for n, unit in zip(match.groups()[2:], (86400, 3600, 60, 1)))
    hours, minutes = divmod(round(seconds / 300) * 5, 60)
    text = f"{hours // 24}:{hours % 24:02}" if hours > 23 else str(hours or "00")
    return aligned(match, f"{match[2] if hours or minutes else ''}{text}:{minutes:02}:00")

def aligned(match, text):
    return text.rjust(len(match[0])) if len(match[1]) > 1 else match[1] + text

for line in sys.stdin:
    line = re.sub(r"\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d( 2\d{3})?", "Day Mon DD hh:mm:ss", line)
    line = re.sub(r"( *)(-?)(?:(\d+):)?(\d+):(\d\d):(\d\d)", rounded, line)
    for name in sys.argv[1:]:
        line = re.sub(rf"( *)(?<!\w){re.escape(name)}\b", lambda match: aligned(match, "me"), line)
    print(line.rstrip())
END

# steady COMMAND...: its output through that filter, without empty lines; then stderr marked "2> ".
steady() {
	"$@" >"$WORK/.out" 2>"$WORK/.err"
	_status=$?
	sed 's/^/2> /' "$WORK/.err" | cat "$WORK/.out" - | python3 -S "$WORK/.steady.py" "$ME" "$MYGROUP" | norm | grep .
	return $_status
}
