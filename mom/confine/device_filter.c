/* cgroup v2 has no file for devices. It asks a BPF program, which returns 1 to allow an access. */
#include <linux/bpf.h>
#include <stddef.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "mom/confine/backend.h"

enum {
    RESULT = BPF_REG_0,
    ACCESS = BPF_REG_1,
    TYPE,
    MAJOR,
    MINOR
};

static void emit(GArray *program, int code, int target, int source, int offset, unsigned value)
{
    struct bpf_insn instruction = {(uint8_t)code, (uint8_t)target, (uint8_t)source, (int16_t)offset,
                                   (int32_t)value};

    g_array_append_val(program, instruction);
}

static void emit_load(GArray *program, int target, size_t offset)
{
    emit(program, BPF_LDX | BPF_MEM | BPF_W, target, ACCESS, (int)offset, 0);
}

static void emit_skip_unless(GArray *program, int tested, unsigned value, int skipped)
{
    emit(program, BPF_JMP | BPF_JNE, tested, 0, skipped, value);
}

static void emit_return(GArray *program, bool allowed)
{
    emit(program, BPF_ALU64 | BPF_MOV, RESULT, 0, 0, allowed);
    emit(program, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
}

static GArray *assemble(const GArray *denied)
{
    GArray *program = g_array_new(FALSE, FALSE, sizeof(struct bpf_insn));

    emit_load(program, TYPE, offsetof(struct bpf_cgroup_dev_ctx, access_type));
    emit(program, BPF_ALU64 | BPF_AND, TYPE, 0, 0, 0xffff);
    emit_load(program, MAJOR, offsetof(struct bpf_cgroup_dev_ctx, major));
    emit_load(program, MINOR, offsetof(struct bpf_cgroup_dev_ctx, minor));
    for (guint i = 0; i < denied->len; i++) {
        emit_skip_unless(program, TYPE, BPF_DEVCG_DEV_CHAR, 4);
        emit_skip_unless(program, MAJOR, major(g_array_index(denied, dev_t, i)), 3);
        emit_skip_unless(program, MINOR, minor(g_array_index(denied, dev_t, i)), 2);
        emit_return(program, false);
    }
    emit_return(program, true);
    return program;
}

/* The kernel wants all that a command does not use of the union to be zero. */
bool device_filter_attach(const char *folder, const GArray *denied, GError **error)
{
    g_autoptr(GArray) program = assemble(denied);
    union bpf_attr request;

    memset(&request, 0, sizeof request);
    request.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
    request.insns = (uintptr_t)program->data;
    request.insn_cnt = program->len;
    request.license = (uintptr_t) "MIT";

    g_auto(Fd) filter = (int)syscall(SYS_bpf, BPF_PROG_LOAD, &request, sizeof request);
    g_auto(Fd) cgroup = filter < 0 ? -1 : open_folder_at(AT_FDCWD, folder);

    memset(&request, 0, sizeof request);
    request.target_fd = (uint32_t)cgroup;
    request.attach_bpf_fd = (uint32_t)filter;
    request.attach_type = BPF_CGROUP_DEVICE;
    request.attach_flags = BPF_F_ALLOW_MULTI;
    return (cgroup >= 0 && syscall(SYS_bpf, BPF_PROG_ATTACH, &request, sizeof request) == 0)
        || fail_errno(error, "cannot keep the cgroup %s from other jobs' GPUs", folder);
}
