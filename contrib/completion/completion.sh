# shellcheck shell=bash
# Completion of Capstan's commands in bash. It works with or without the bash-completion package.
#
# Flags, and what they and the operands take, are read from a command's --help. Jobs, queues and
# nodes come from the server. The build appends the attributes, and the list of commands.
#
# The functions share the locals of _capstan: `words` are the complete words without their quotes,
# `word` is the one being typed, and `offers` are whole words that it could become.

declare -gA _capstan_shown _capstan_settable _capstan_values _capstan_members

# _capstan_split LINE: bash's own words are also cut at = and :, and keep their quotes.
_capstan_split() {
	local rest=$1 character started=''
	while [[ $rest ]]; do
		character=${rest::1} rest=${rest:1}
		if [[ $character == "$quote" ]]; then
			quote=''
		elif [[ $character == \\ && $quote != \' ]]; then
			word+=${rest::1} rest=${rest:1} started=yes
		elif [[ ! $quote && $character == [\"\'] ]]; then
			quote=$character started=yes
		elif [[ $quote || $character != [[:blank:]] ]]; then
			word+=$character started=yes
		elif [[ $started ]]; then
			words+=("$word")
			word='' started=''
		fi
	done
}

# _capstan_offer TYPED ENDING CANDIDATES: those that start with TYPED, which is the end of the word.
_capstan_offer() {
	local -a candidates
	local candidate
	read -d '' -ra candidates <<<"$3"
	for candidate in "${candidates[@]}"; do
		[[ $candidate != "$1"* ]] || offers+=("${word%"$1"}$candidate$2")
	done
}

# A server that is down or slow gives nothing, and does not hold up the prompt.
_capstan_ask() {
	local answer
	answer=$(PBS_CONNECT_TIMEOUT=0 timeout 5 "$folder$1" "${@:2}" 2>/dev/null </dev/null) && echo "$answer"
}

# _capstan_jobs STATES: an array is one job, until the word goes into its brackets.
_capstan_jobs() {
	_capstan_ask qselect -J -s "$1"
	[[ $word != *\[* ]] || _capstan_ask qselect -s "$1"
}

# _capstan_names OBJECT TYPED [ENDING]
_capstan_names() {
	local names
	case $1 in
	job) names=$(_capstan_jobs CEHQRSW) ;;
	unfinished-job) names=$(_capstan_jobs EHQRSW) ;;
	node) names=$(_capstan_ask pbsnodes -l all) ;;
	*) names=$(_capstan_ask qmgr -c "list $1" | sed -n 's/^[A-Z][^ ]* //p') ;;
	esac
	_capstan_offer "$2" "${3- }" "$(TYPED=$2 awk 'ENVIRON["TYPED"] == "" || index($1, ENVIRON["TYPED"]) == 1 { print $1 }' <<<"$names")"
}

# _capstan_attribute OBJECT TYPED ENDING: the name of one that can be set, with any member.
_capstan_attribute() {
	local name
	if [[ $2 == ?*.* ]]; then
		[[ " ${_capstan_settable[$1]} " != *" ${2%%.*}. "* ]] ||
			_capstan_offer "${2#*.}" "$3" "${_capstan_members[$1.${2%%.*}]-${_capstan_settable[request]}}"
		return
	fi
	for name in ${_capstan_settable[$1]}; do
		if [[ $name == "$2"*. || $name == "$2" && $name == *. ]]; then
			offers+=("${word%"$2"}$name")
		elif [[ $name == "$2"* ]]; then
			offers+=("${word%"$2"}$name$3")
		fi
	done
}

# _capstan_setting OBJECT TYPED ENDING: the last of NAME=VALUE,NAME=VALUE.
_capstan_setting() {
	local form='([[:alnum:]_.]+) *[-+]?= *([^ ,]*)$'
	if [[ ! $2 =~ $form ]]; then
		_capstan_attribute "$1" "${2##*[ ,]}" "$3"
	elif [[ ${BASH_REMATCH[1]} == default_queue || ${BASH_REMATCH[1]} == route_destinations ]]; then
		_capstan_names queue "${BASH_REMATCH[2]}"
	else
		_capstan_offer "${BASH_REMATCH[2]}" ' ' "${_capstan_values[$1.${BASH_REMATCH[1]}]-}"
	fi
}

# VERB OBJECT [NAME] [ATTRIBUTE [= VALUE]]. Its first two words may be cut short.
_capstan_statement() {
	local verbs='active create delete list print set unset'
	local objects='server queue node resource sched user group account qos reservation pe plan'
	local statement=${word##*;} typed=${word##*[ ,;]} verb='' object='' each
	local -a said
	read -ra said <<<"${statement%"$typed"}"
	for each in $verbs; do [[ $verb || $each != "${said[0]-}"* ]] || verb=$each; done
	for each in $objects; do [[ $object || ${each}s != "${said[1]-}"* ]] || object=$each; done

	if ((${#said[@]} == 0)); then
		_capstan_offer "$typed" ' ' "$verbs"
	elif ((${#said[@]} == 1)); then
		_capstan_offer "$typed" ' ' "$objects"
	elif [[ ! $verb || ! $object ]]; then
		return
	elif [[ $object != server && $object != sched && ${#said[@]} == 2 ||
		${#said[@]} == 3 && $statement == *,"$typed" && $statement != *=* ]]; then
		[[ $verb == create ]] || _capstan_names "$object" "$typed"
	else
		case $verb in
		create | set) _capstan_setting "$object" "$statement" ' = ' ;;
		unset) _capstan_attribute "$object" "$typed" ' ' ;;
		list | print) _capstan_offer "$typed" ' ' "${_capstan_shown[$object]}" ;;
		esac
	fi
}

# _capstan_value PLACEHOLDER: the value of a flag, by what --help calls it.
_capstan_value() {
	case $1 in
	QUEUE*) _capstan_names queue "${word##*,}" ;;
	NODE* | HOST*) _capstan_names node "${word##*[,+]}" ;;
	RESOURCES) _capstan_setting request "$word" = ;;
	NAME=VALUE) _capstan_setting job "$word" = ;;
	STATEMENTS) _capstan_statement ;;
	FILE* | PATH | SHELL) compopt -o default 2>/dev/null ;;
	FOLDER | HOME) compopt -o dirnames 2>/dev/null ;;
	[a-z]*) _capstan_offer "$word" ' ' "${1//|/ }" ;;
	esac
}

# _capstan_operand USAGE: whatever the usage names outside the values of flags.
_capstan_operand() {
	local usage verbs
	verbs=$(sed -En 's/^(usage:)? +[^ ]+ ([a-z]+)( .*)?$/\2/p' <<<"$1")
	usage=" $(sed -E 's/\[-[[:alpha:]-]+ [^]|]*\]//g' <<<"$1" | tr -cs '[:alnum:]-' ' ') "
	if [[ $verbs && ${#words[@]} == 1 ]]; then
		_capstan_offer "$word" ' ' "$verbs"
		return
	fi
	case "${words[0]##*/} ${words[*]:1} " in
	'qmove  ' | qstat*' -'[Qq]*) usage=' QUEUE ' ;;
	qmove*) usage=' JOB ' ;;
	esac
	if [[ $usage == *' JOB '* ]]; then
		case ${words[0]##*/} in
		checkjob | qhist | qstat | qwait | tracejob) _capstan_names job "$word" ;;
		*) _capstan_names unfinished-job "$word" ;;
		esac
	fi
	[[ $usage != *' QUEUE '* ]] || _capstan_names queue "$word"
	[[ $usage != *' RESERVATION '* ]] || _capstan_names reservation "$word"
	[[ ! $usage =~ \ (NODE|HOST|HOST-REGEX)\  ]] || _capstan_names node "$word"
	[[ ! $usage =~ \ (SCRIPT|PROGRAM|PROFILE|FILE|CFG|DIR)\  ]] || compopt -o default 2>/dev/null
}

# _capstan_reply TAIL: readline replaces only that end of the word.
_capstan_reply() {
	local tail=$1
	[[ $quote == \' ]] || tail=${tail//\\/}
	COMPREPLY=("${offers[@]#"${word%"$tail"}"}")
	if [[ ! $quote ]]; then
		# Any blank but the last would end the word.
		COMPREPLY=("${COMPREPLY[@]// /\\ }")
		[[ $placeholder == STATEMENTS ]] || COMPREPLY=("${COMPREPLY[@]/%\\ / }")
	elif ((${#COMPREPLY[@]} == 1)); then
		# After an only match readline would close the quote.
		[[ $placeholder == STATEMENTS ]] || COMPREPLY=("${COMPREPLY[0]% }")
		[[ $placeholder != STATEMENTS && ${COMPREPLY[0]} != *[.=] ]] || COMPREPLY+=("${COMPREPLY[0]} ")
	fi
}

_capstan() {
	local IFS=$' \t\n' word='' quote='' folder='' help placeholder
	local -a words=() offers=()
	_capstan_split "${COMP_LINE::COMP_POINT}"
	help=$("${1/#\~/$HOME}" --help 2>/dev/null </dev/null) || return 0
	# A command that is named by its path may be from an installation that is not on PATH.
	[[ $1 != */* ]] || folder=$(dirname "${1/#\~/$HOME}")/
	placeholder=$(FLAG=${words[-1]} awk '/^  -[^ ]+ [^ ]/ && $1 == ENVIRON["FLAG"] { print $2 }' <<<"$help")

	if [[ " ${words[*]} " == *' -- '* ]]; then
		compopt -o bashdefault -o default 2>/dev/null
	elif [[ $placeholder ]]; then
		_capstan_value "$placeholder"
	elif [[ $word == -* ]]; then
		_capstan_offer "$word" ' ' "$(awk '/^  -/ { print $1 }' <<<"$help")"
	else
		_capstan_operand "$(sed '/^$/,$d' <<<"$help")"
	fi
	_capstan_reply "$2"
	# Offers bring their own ending.
	((${#COMPREPLY[@]} == 0)) || compopt -o nospace 2>/dev/null
	return 0
}
