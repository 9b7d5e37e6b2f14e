# shellcheck shell=bash
# Sourced by what boots a guest. $folder has its kernel/, and gets its logs.

: "${folder:?}"

readonly TIME_LIMIT=${GUEST_TIME_LIMIT:-1800} # seconds, for the guest's whole life
readonly KVM_TIME_LIMIT=10                    # seconds, for a kernel to boot

boot() {
	local limit=$1 accelerator=$2
	timeout --foreground -k 5 "$limit" qemu-system-x86_64 -accel "$accelerator" \
		-nodefaults -nic none -display none -no-reboot -cpu max -smp 4,sockets=2,cores=2 -m 2G \
		-object memory-backend-ram,id=m0,size=1G -numa node,memdev=m0,cpus=0-1 \
		-object memory-backend-ram,id=m1,size=1G -numa node,memdev=m1,cpus=2-3 \
		-kernel "$folder/kernel/vmlinuz" -serial "file:$folder/console.log" \
		-append 'console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests' "${@:3}" </dev/null
}

# Within another virtual machine, KVM may open and then hang. With no root to
# mount, a kernel that does boot panics, and QEMU ends.
choose_accelerator() {
	if boot "$KVM_TIME_LIMIT" kvm 2>/dev/null && grep -q 'mount root' "$folder/console.log"; then
		echo kvm
	else
		echo tcg
	fi
}

# Whatever has not passed has failed, also if the guest died before it could tell.
report() {
	local expected=$1 passed failed
	if ! read -r passed _ failed _ < <(grep -ax '[0-9]* passed, [0-9]* failed' "$folder/tests.log"); then
		tail -n 30 "$folder/console.log"
		echo "The guest did not finish; all of its console is in $folder/console.log"
		passed=$(grep -ac '^PASS ' "$folder/tests.log") || true
		failed=1
	fi
	((passed + failed >= expected)) || failed=$((expected - passed))
	echo "$passed passed, $failed failed"
	((failed == 0))
}

# run_guest COUNT QEMU-ARGUMENT...: boot $folder/initramfs. The guest gives the verdicts of so many
# tests on its second serial line, as tests/run does.
run_guest() {
	local accelerator=${ACCELERATOR:-$(choose_accelerator)}
	echo "Booting $(<"$folder/kernel/package") with $accelerator"
	boot "$TIME_LIMIT" "$accelerator" -initrd "$folder/initramfs" -serial stdio "${@:2}" |
		tee "$folder/tests.log" | grep -avx --line-buffered '[0-9]* passed, [0-9]* failed' || true
	report "$1"
}
