#include "mom/spool/spool.h"

#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"

#define RESERVED_BYTES 4096

static int open_draft(int folder, const char *draft)
{
    return openat(folder, draft, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
}

bool spool_reserve(int folder, const char *name, GError **error)
{
    static const char zeros[RESERVED_BYTES];
    g_autofree char *draft = g_strconcat(name, ".new", NULL);
    g_auto(Fd) file = open_draft(folder, draft);

    return (file >= 0 && write_all(file, zeros, sizeof zeros))
        || fail_errno(error, "cannot make room for the run's '%s' in the spool", name);
}

/* The draft is cut only after it is overwritten, so that it keeps any room that it was given. */
static bool replace(int folder, const char *name, const GByteArray *bytes)
{
    g_autofree char *draft = g_strconcat(name, ".new", NULL);
    g_auto(Fd) file = open_draft(folder, draft);

    return file >= 0 && write_all(file, bytes->data, bytes->len)
        && (lseek(file, 0, SEEK_END) == (off_t)bytes->len || ftruncate(file, bytes->len) == 0)
        && renameat(folder, draft, folder, name) == 0;
}

bool spool_write(int folder, const char *name, const struct codec *codec, const void *value,
                 GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();

    if (!codec_append(bytes, CODEC(spool_mark), &(struct spool_mark){SPOOL_MAGIC, SPOOL_FORMAT})
        || !codec_append(bytes, codec, value))
        return fail(error, PBSE_SYSTEM, "the run's '%s' is too large for the spool", name);
    return replace(folder, name, bytes)
        || fail_errno(error, "cannot write the run's '%s' to the spool", name);
}

bool spool_read(int folder, const char *name, const struct codec *codec, void *value,
                GError **error)
{
    g_autoptr(GBytes) bytes = read_file_at(folder, name);

    if (!bytes)
        return fail_errno(error, "cannot read the run's '%s'", name);

    struct reader reader = reader_of(bytes);
    struct spool_mark mark;
    bool marked = codec_read(&reader, CODEC(spool_mark), &mark) && mark.magic == SPOOL_MAGIC;

    if (marked && mark.format > SPOOL_FORMAT) {
        fail(error, PBSE_NOSUP, "the run's '%s' has format %u, from a newer version of Capstan",
             name, mark.format);
        return explain(
            error, "This version reads format %d. Run the newer pbs_mom until its jobs have ended",
            SPOOL_FORMAT);
    }
    return (marked && codec_read_last(&reader, codec, value))
        || fail(error, PBSE_SYSTEM, "the run's '%s' is damaged", name);
}

bool spool_has(int folder, const char *name)
{
    return faccessat(folder, name, F_OK, 0) == 0;
}
