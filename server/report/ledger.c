#include "server/report/ledger.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/base/log.h"
#include "lib/base/text.h"

#define DAY_LENGTH (sizeof "YYYYMMDD" - 1)

/* A day's records that are still in the store. */
struct page {
    GString *text;
    GPtrArray *keys;
    size_t written; /* of the text */
    bool in_doubt;  /* the file may have more or less of it than that */
    int file;
};

struct ledger {
    char *folder;
    GHashTable *pages; /* by the file's name */
    int last_trouble;
    char *oldest_kept;
};

static void free_page(void *data)
{
    struct page *page = data;

    g_string_free(page->text, TRUE);
    g_ptr_array_unref(page->keys);
    fd_close(page->file);
    g_free(page);
}

struct ledger *ledger_new(const char *folder)
{
    struct ledger ledger = {g_strdup(folder),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_page)};

    mkdir(folder, 0755);
    return g_memdup2(&ledger, sizeof ledger);
}

void ledger_free(struct ledger *ledger)
{
    g_hash_table_unref(ledger->pages);
    g_free(ledger->oldest_kept);
    g_free(ledger->folder);
    g_free(ledger);
}

/* A record starts with MM/DD/YYYY. */
static struct page *add_record(struct ledger *ledger, GBytes *key, GBytes *value)
{
    g_autofree char *line = g_strndup(g_bytes_get_data(value, NULL), g_bytes_get_size(value));
    g_autofree char *name = strlen(line) > DAY_LENGTH + 2
                              ? g_strdup_printf("%.4s%.2s%.2s", line + 6, line, line + 3)
                              : g_strdup("undated");
    struct page *page = g_hash_table_lookup(ledger->pages, name);

    if (!page) {
        page = g_new(struct page, 1);
        *page = (struct page){g_string_new(NULL),
                              g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                              .file = -1};
        g_hash_table_insert(ledger->pages, g_steal_pointer(&name), page);
    }
    g_string_append(page->text, line);
    g_ptr_array_add(page->keys, g_bytes_new(g_bytes_get_data(key, NULL), g_bytes_get_size(key)));
    return page;
}

bool ledger_recover(void *ledger, enum table table, GBytes *key, GBytes *value, GError **error)
{
    add_record(ledger, key, value)->in_doubt = true;
    return true;
}

/* Finds the longest start of the page that the file ends with, from the start of a line. A line
 * that is torn and is not the page's is closed. */
static bool resolve_doubt(struct page *page)
{
    off_t size = lseek(page->file, 0, SEEK_END);
    size_t length = (size_t)CLAMP(size, 0, (off_t)page->text->len);
    g_autofree char *tail = g_malloc(length + 1);
    size_t start = 0;

    if (size < 0 || pread(page->file, tail, length, size - (off_t)length) != (ssize_t)length)
        return false;
    while (start < length && memcmp(tail + start, page->text->str, length - start) != 0) {
        const char *end = memchr(tail + start, '\n', length - start);

        start = end ? (size_t)(end - tail) + 1 : length;
    }
    page->written = length - start;
    return page->written || !length || tail[length - 1] == '\n' || write_all(page->file, "\n", 1);
}

/* After a failed sync the kernel keeps the bytes in its cache, but a later sync succeeds without
 * storing them. A file that is append-only cannot be helped. */
static bool write_over_itself(const struct page *page)
{
    if (fcntl(page->file, F_SETFL, 0) < 0)
        return errno == EPERM;

    bool written = lseek(page->file, -(off_t)page->written, SEEK_END) >= 0
                && write_all(page->file, page->text->str, page->written);

    return fcntl(page->file, F_SETFL, O_APPEND) == 0 && written;
}

static bool write_page(const struct ledger *ledger, const char *name, struct page *page)
{
    g_autofree char *path = page->file < 0 ? g_build_filename(ledger->folder, name, NULL) : NULL;

    if (path) {
        mkdir(ledger->folder, 0755);
        page->file = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
    }
    if (page->file < 0 || (page->in_doubt && !(resolve_doubt(page) && write_over_itself(page))))
        return false;
    page->in_doubt =
        !write_all(page->file, page->text->str + page->written, page->text->len - page->written);
    if (!page->in_doubt)
        page->written = page->text->len;
    return !page->in_doubt;
}

static bool note_outcome(struct ledger *ledger, const char *name, bool succeeded)
{
    int trouble = succeeded ? 0 : errno;

    if (trouble && trouble != ledger->last_trouble)
        log_line("cannot write %s/%s: %s; its records wait in the store", ledger->folder, name,
                 g_strerror(trouble));
    ledger->last_trouble = trouble;
    return succeeded;
}

static void write_if_owed(void *name, void *data, void *ledger)
{
    struct page *page = data;

    if ((page->in_doubt || page->written < page->text->len) && !write_page(ledger, name, page))
        note_outcome(ledger, name, false);
}

void ledger_append(struct ledger *ledger, const struct batch *batch)
{
    for (guint i = 0; batch && i < batch->writes->len; i++) {
        const struct write *write = &g_array_index(batch->writes, struct write, i);

        if (write->table == TABLE_ACCOUNTING && write->kind == WRITE_PUT)
            add_record(ledger, write->key, write->value);
    }
    g_hash_table_foreach(ledger->pages, write_if_owed, ledger);
}

bool ledger_is_behind(const struct ledger *ledger)
{
    return g_hash_table_size(ledger->pages) > 0;
}

static void remove_old_files(struct ledger *ledger, int folder, int64_t keep_days)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autoptr(GDateTime) then = g_date_time_add_days(now, -(int)MIN(keep_days, 365000));
    g_autofree char *oldest = g_date_time_format(then, "%Y%m%d");

    if (!keep_days || text_equal(oldest, ledger->oldest_kept))
        return;

    g_auto(GStrv) names = list_folder(folder);

    for (char **name = names; name && *name; name++)
        if (strlen(*name) == DAY_LENGTH && strspn(*name, "0123456789") == DAY_LENGTH
            && strcmp(*name, oldest) < 0)
            unlinkat(folder, *name, 0);
    g_free(ledger->oldest_kept);
    ledger->oldest_kept = g_steal_pointer(&oldest);
}

static bool sync_page(struct ledger *ledger, int folder, const char *name, struct page *page)
{
    if (note_outcome(ledger, name, folder >= 0 && fdatasync(page->file) == 0 && fsync(folder) == 0))
        return true;
    fd_close(page->file);
    page->file = -1;
    page->in_doubt = true;
    return false;
}

GPtrArray *ledger_sync(struct ledger *ledger, int64_t keep_days)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    GHashTableIter each;
    void *name;
    struct page *page;

    ledger_append(ledger, NULL);

    g_auto(Fd) folder = open_folder_at(AT_FDCWD, ledger->folder);

    g_hash_table_iter_init(&each, ledger->pages);
    while (g_hash_table_iter_next(&each, &name, (void **)&page))
        if (!page->in_doubt && page->written == page->text->len
            && sync_page(ledger, folder, name, page)) {
            g_ptr_array_extend(keys, page->keys, (GCopyFunc)(void (*)(void))g_bytes_ref, NULL);
            g_hash_table_iter_remove(&each);
        }
    remove_old_files(ledger, folder, keep_days);
    return keys;
}
