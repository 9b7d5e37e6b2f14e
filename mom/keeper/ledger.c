#include "mom/keeper/ledger.h"

#include <unistd.h>

#include "lib/base/error.h"
#include "lib/base/files.h"
#include "lib/base/text.h"
#include "mom/job/rights.h"

bool ledger_begin(const struct job *job, GError **error)
{
    g_auto(Fd) file = job_make_file(job, SPOOL_LEDGER, 0600, error);

    return file >= 0;
}

bool ledger_note(const struct job *job, const char *name, const char *path, GError **error)
{
    g_auto(Fd) file = openat(job->folder, SPOOL_LEDGER, O_WRONLY | O_APPEND | O_CLOEXEC);
    g_auto(Attrs) entry = {0};
    off_t end = lseek(file, 0, SEEK_END);

    attrs_append(&entry, name, path);
    if (file >= 0 && write_all(file, entry.data, entry.size))
        return true;
    fail_errno(error, "cannot write the run's '" SPOOL_LEDGER "' to the spool");
    G_GNUC_UNUSED int undone = ftruncate(file, end);

    return false;
}

/* A path that a crash has cut short would name another file, so only whole entries count. */
struct attrs ledger_read(const struct job *job)
{
    g_autoptr(GBytes) bytes = read_file_at(job->folder, SPOOL_LEDGER);
    size_t size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    size_t whole = 0;

    for (size_t i = 0, ends = 0; i < size; i++)
        if (!data[i] && ++ends % 2 == 0)
            whole = i + 1;
    return (struct attrs){g_memdup2(data, whole), whole};
}

bool ledger_has(const struct attrs *ledger, const char *name, const char *path)
{
    ATTRS_FOREACH (each, ledger)
        if (text_equal(each.name, name) && text_equal(each.value, path))
            return true;
    return false;
}
