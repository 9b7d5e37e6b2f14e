#include "mom/spool/spool.h"

#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"

bool spool_write(int folder, const char *name, const struct codec *codec, const void *value,
                 GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();

    if (!codec_append(bytes, CODEC(spool_mark), &(struct spool_mark){SPOOL_MAGIC, SPOOL_FORMAT})
        || !codec_append(bytes, codec, value))
        return fail(error, PBSE_SYSTEM, "the run's '%s' is too large for the spool", name);
    return write_file_at(folder, name, bytes->data, bytes->len, 0600)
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
