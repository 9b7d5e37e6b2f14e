/* Reading whole tables, and checking them on the way. Private to server/store. */
#pragma once

#include "server/store/store.h"

/* Starts the work of store_verify() on a thread of its own. */
void survey_begin(struct store *store);
