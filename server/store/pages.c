#include "server/store/pages.h"

#include <errno.h>
#include <glib.h>
#include <lmdb.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/error.h"
#include "server/store/deadman.h"

#define MAGIC 0xBEEFC0DE
#define KNOWN_LAYOUT 1
#define HEADER_PAGES 2
#define DEEPEST 32
#define NO_ROOT SIZE_MAX
#define TREE_FLAGS 0x7f
/* Free pages at the end of the file may never have been written. */
#define MOST_UNWRITTEN (1 << 17)

enum {
    PAGE_BRANCH = 1,
    PAGE_LEAF = 2,
    PAGE_OVERFLOW = 4
};

enum {
    NODE_OVERFLOWS = 1,
    NODE_IS_TREE = 2
};

struct page {
    size_t number;
    uint16_t unused;
    uint16_t flags;
    union {
        struct {
            uint16_t lower; /* where the offsets of its nodes end */
            uint16_t upper; /* where the nodes start */
        };
        uint32_t run; /* of overflow pages */
    };
};

/* Its key follows, and in a leaf then its value or the number of that's first page. */
struct node {
    uint32_t size; /* in a branch, with the flags above it, a page's number */
    uint16_t flags;
    uint16_t key_size;
};

struct tree {
    uint32_t page_size; /* in the tree of free pages */
    uint16_t flags;
    uint16_t depth;
    size_t page_counts[3];
    size_t entries;
    size_t root;
};

struct header {
    struct page page;
    uint32_t magic;
    uint32_t layout;
    size_t map[2];
    struct tree free;
    struct tree tables;
    size_t last_page;
    size_t commit;
};

enum tree_kind {
    TREE_FREE,
    TREE_TABLES,
    TREE_RECORDS
};

struct audit {
    int file;
    struct header header;
    size_t page_size;
    size_t file_pages;
    guint8 *seen; /* a bit for each page */
    char *problem;
};

/* A key from `from` on and below `below`. One with no data is no bound. */
struct bounds {
    MDB_val from;
    MDB_val below;
};

static bool check_tree(struct audit *audit, enum tree_kind kind, const struct tree *tree);

G_GNUC_PRINTF(2, 3) static bool report(struct audit *audit, const char *format, ...)
{
    if (!audit->problem)
        audit->problem = FORMAT_ARGUMENTS(format);
    return false;
}

static bool read_at(struct audit *audit, size_t offset, void *bytes, size_t size)
{
    ssize_t count = pread(audit->file, bytes, size, (off_t)offset);

    deadman_feed();
    return count == (ssize_t)size
        || report(audit, "%s", count < 0 ? g_strerror(errno) : "the file is cut short");
}

static bool read_headers(struct audit *audit, struct header both[HEADER_PAGES])
{
    if (!read_at(audit, 0, &both[0], sizeof *both))
        return false;
    if (both[0].magic != MAGIC)
        return report(audit, "the file does not start as a store does");
    audit->page_size = both[0].free.page_size;
    return both[0].layout != KNOWN_LAYOUT
        || read_at(audit, audit->page_size, &both[1], sizeof *both);
}

/* Commits write the two in turn. With a wrong count, LMDB might go back to the older unnoticed. */
static bool check_headers(struct audit *audit)
{
    struct header both[HEADER_PAGES] = {0};
    struct header again[HEADER_PAGES] = {0};
    struct stat file;

    do {
        if (!read_headers(audit, both) || !read_headers(audit, again))
            return false;
    } while (memcmp((char *)both, (char *)again, sizeof both) != 0);
    if (both[0].layout != KNOWN_LAYOUT)
        return false;

    size_t size = audit->page_size;
    bool newer = both[1].commit > both[0].commit;

    if (both[1].magic != MAGIC || both[1].free.page_size != size || size < 512 || size > 65536
        || size & (size - 1) || both[newer].commit != both[!newer].commit + 1 || both[0].commit % 2
        || (both[newer].free.flags & TREE_FLAGS) != MDB_INTEGERKEY)
        return report(audit, "its two headers do not agree");
    if (fstat(audit->file, &file) < 0)
        return report(audit, "%s", g_strerror(errno));
    audit->header = both[newer];
    audit->file_pages = (size_t)file.st_size / size;
    return audit->header.last_page < audit->file_pages + MOST_UNWRITTEN
        || report(audit, "the file is cut short");
}

static bool claim(struct audit *audit, size_t number)
{
    if (number < HEADER_PAGES || number > audit->header.last_page)
        return report(audit, "it refers to page %zu, which it does not have", number);
    if (audit->seen[number / 8] & 1 << number % 8)
        return report(audit, "page %zu has two uses", number);
    audit->seen[number / 8] |= (guint8)(1 << number % 8);
    return true;
}

static size_t number_at(const char *bytes)
{
    size_t number;

    memcpy(&number, bytes, sizeof number);
    return number;
}

static bool check_overflow(struct audit *audit, size_t first, size_t size)
{
    struct page page;

    if (!claim(audit, first) || !read_at(audit, first * audit->page_size, &page, sizeof page)
        || page.number != first || page.flags != PAGE_OVERFLOW
        || page.run * audit->page_size < sizeof page + size)
        return false;
    for (size_t i = 1; i < page.run; i++)
        if (!claim(audit, first + i))
            return false;
    return first + page.run <= audit->file_pages || report(audit, "the file is cut short");
}

/* A count, and so many pages' numbers. */
static bool check_free_list(struct audit *audit, const char *list, size_t size)
{
    if (size < sizeof(size_t) || number_at(list) >= size / sizeof(size_t))
        return false;
    for (size_t i = 1; i <= number_at(list); i++)
        if (!claim(audit, number_at(list + i * sizeof(size_t))))
            return false;
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than two trees of DEEPEST */
static bool check_value(struct audit *audit, enum tree_kind kind, struct node node,
                        const char *value)
{
    struct tree table;

    if (kind == TREE_TABLES)
        return node.flags == NODE_IS_TREE && node.size == sizeof table
            && check_tree(audit, TREE_RECORDS, memcpy(&table, value, sizeof table));
    if (node.flags != NODE_OVERFLOWS)
        return !node.flags && (kind != TREE_FREE || check_free_list(audit, value, node.size));
    if (!check_overflow(audit, number_at(value), node.size))
        return false;
    if (kind != TREE_FREE)
        return true;

    g_autofree char *list = g_malloc(node.size);

    return read_at(audit, number_at(value) * audit->page_size + sizeof(struct page), list,
                   node.size)
        && check_free_list(audit, list, node.size);
}

static bool precedes(enum tree_kind kind, MDB_val a, MDB_val b)
{
    if (kind == TREE_FREE)
        return number_at(a.mv_data) < number_at(b.mv_data);

    int order = memcmp(a.mv_data, b.mv_data, MIN(a.mv_size, b.mv_size));

    return order ? order < 0 : a.mv_size < b.mv_size;
}

static MDB_val node_at(char *bytes, size_t index, struct node *node)
{
    uint16_t offset;

    memcpy(&offset, bytes + sizeof(struct page) + index * sizeof offset, sizeof offset);
    memcpy(node, bytes + offset, sizeof *node);
    return (MDB_val){node->key_size, bytes + offset + sizeof *node};
}

/* The nodes must fill the end of the page exactly, and have their keys in order. A branch's first
 * key means nothing. */
static bool nodes_are_sound(const struct audit *audit, enum tree_kind kind, char *bytes,
                            size_t count, struct bounds bounds)
{
    const struct page *page = (const struct page *)bytes;
    const uint16_t *offsets = (const uint16_t *)(page + 1);
    size_t filled = 0;

    for (size_t i = 0; i < count; i++) {
        struct node node;

        if (offsets[i] < page->upper || offsets[i] + sizeof node > audit->page_size)
            return false;

        MDB_val key = node_at(bytes, i, &node);
        uint64_t size = (uint64_t)sizeof node + key.mv_size;

        if (page->flags == PAGE_LEAF)
            size += node.flags & NODE_OVERFLOWS ? sizeof(size_t) : node.size;
        if (offsets[i] + size > audit->page_size)
            return false;
        filled += size + size % 2;
        if (page->flags == PAGE_BRANCH && i == 0)
            continue;
        if ((kind == TREE_FREE && key.mv_size != sizeof(size_t))
            || (bounds.from.mv_data && precedes(kind, key, bounds.from))
            || (bounds.below.mv_data && !precedes(kind, key, bounds.below)))
            return false;
        bounds.from = key;
    }
    return filled == audit->page_size - page->upper;
}

static bool check_page(struct audit *audit, enum tree_kind kind, size_t number, int depth,
                       struct bounds bounds)
{
    g_autofree char *bytes = g_malloc(audit->page_size);
    const struct page *page = (const struct page *)bytes;

    if (!claim(audit, number)
        || !read_at(audit, number * audit->page_size, bytes, audit->page_size))
        return false;

    size_t count = (page->lower - sizeof *page) / sizeof(uint16_t);
    bool sound = page->number == number && page->flags == (depth > 1 ? PAGE_BRANCH : PAGE_LEAF)
              && page->lower > sizeof *page && page->lower % 2 == 0 && page->lower <= page->upper
              && page->upper <= audit->page_size
              && nodes_are_sound(audit, kind, bytes, count, bounds);

    for (size_t i = 0; sound && i < count; i++) {
        struct node node;
        MDB_val key = node_at(bytes, i, &node);

        if (depth == 1) {
            sound = check_value(audit, kind, node, (char *)key.mv_data + key.mv_size);
            continue;
        }

        struct bounds child = {i ? key : bounds.from, i + 1 < count
                                                          ? node_at(bytes, i + 1, &(struct node){0})
                                                          : bounds.below};

        sound = check_page(audit, kind, (size_t)(node.size | (uint64_t)node.flags << 32), depth - 1,
                           child);
    }
    return sound || report(audit, "page %zu is malformed", number);
}

static bool check_tree(struct audit *audit, enum tree_kind kind, const struct tree *tree)
{
    if ((kind != TREE_FREE && tree->flags) || tree->depth > DEEPEST
        || (tree->root == NO_ROOT) != !tree->depth)
        return report(audit, "the head of a table is malformed");
    return !tree->depth || check_page(audit, kind, tree->root, tree->depth, (struct bounds){0});
}
/* NOLINTEND(misc-no-recursion) */

char *pages_check_headers(int file)
{
    struct audit audit = {file};

    check_headers(&audit);
    return audit.problem;
}

/* A page that nothing refers to is only wasted. */
char *pages_check(int file)
{
    struct audit audit = {file};

    if (!check_headers(&audit))
        return audit.problem;
    audit.seen = g_malloc0(audit.header.last_page / 8 + 1);
    if (check_tree(&audit, TREE_TABLES, &audit.header.tables))
        check_tree(&audit, TREE_FREE, &audit.header.free);
    g_free(audit.seen);
    return audit.problem;
}
