/* A component: a file of KEY = VALUE lines that describes one resource manager. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum component_key {
    KEY_NAME,
    KEY_PKG,
    KEY_MAJOR,
    KEY_MINOR,
    KEY_TEST,
    KEY_JOBSCRIPT,
    KEY_GUI,
    KEY_COUNT
};

struct component {
    char *path;
    char *values[KEY_COUNT]; /* NULL where there is none. That of KEY_TEST is an absolute path */
};

/* Reads and checks the file at an absolute path. */
struct component *component_read(const char *path, GError **error);
void component_free(struct component *component);
/* Whether it stands for no resource manager. Any other has every value but that of KEY_GUI. */
bool component_is_none(const struct component *component);

const char *component_key_name(enum component_key key);
bool component_key_is_number(enum component_key key);
bool component_key_find(const char *name, enum component_key *key, GError **error);

typedef struct component Component;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Component, component_free)
