/* The spool: a folder for each run, shared by the mom and the run's keeper.
 *
 * Which files a folder has says how far its run has come:
 *
 *   order     by the mom. A folder without one is debris.
 *   started   by the keeper, before it runs anything. With it there, no keeper launches.
 *   ledger    by the keeper of a job that stages files: what has been copied so far.
 *   launched  by the same, before it starts the script. Without it there, none stages files out.
 *   result    by the keeper, when the script has ended and what is left to do may take long.
 *   cleaned   by the keeper, if it has run epilogues. With it there, no keeper runs them again.
 *   end       by the keeper, when the output is delivered. The mom reports it until the server
 *             acknowledges it, and then removes the order before the rest.
 *
 * Nothing is synced until the run has ended. Until then the files have only to outlast a crash of a
 * process: after one of the machine the boot id differs, and nothing is launched. */
#pragma once

#include "lib/base/paths.h"
#include "lib/wire/message.h"
#include "mom/spool/records.h"
#include "mom/spool/settings.h"

/* The mom makes the keeper's listening socket and hands it over as this descriptor. A connection is
 * therefore refused exactly when there is no keeper, even one that has only just been forked. */
#define KEEPER_LISTENER 3

CODEC_DEFINE_CLEANUP(spooled_run)

/* Takes the room for a small file now, so that it can be written when the disk is full. */
bool spool_reserve(int folder, const char *name, GError **error);
bool spool_write(int folder, const char *name, const struct codec *codec, const void *value,
                 GError **error);
/* The error is PBSE_NOSUP if a newer version wrote the file. */
bool spool_read(int folder, const char *name, const struct codec *codec, void *value,
                GError **error);
bool spool_has(int folder, const char *name);
