/* A node's attribute `status`: what its mom last reported, as NAME=VALUE,NAME=VALUE. */
#pragma once

#include "lib/model/attrs.h"

/* The items of a node's status, in their order. It has none before its mom has reported. */
struct attrs node_status_items(const struct attrs *node);
