/* Choosing between PBS's dialect and Grid Engine's. Their flags collide, so the script decides, and
 * has to be read before the command line can be. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A script that was read for that, since a pipe can be read only once. Zeroed, there is none. */
struct preview {
    char *path; /* NULL for standard input */
    GString *script;
    GError *error;
};

/* Whether PBS_DIALECT is sge; or else the words can be Grid Engine's, and their script is. */
bool sge_is_meant(char *const *words, struct preview *preview);
/* Whether a script has #$ - lines and no #PBS line, and PBS_DPREFIX names no other prefix. */
bool sge_is_in(const GString *script);
/* Says why the words cannot go with such a script, and gives the status to exit with. */
int sge_refuse_words(char *const *words);

/* script_read(), unless that has been done. */
GString *preview_take(struct preview *preview, const char *path, GError **error);
void preview_clear(struct preview *preview);
typedef struct preview Preview;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preview, preview_clear)
