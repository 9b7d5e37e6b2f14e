/* The families of Maui's settings. */
#pragma once

#include "clients/admin/from_maui/rules.h"

/* Makes the plan of all the settings. The rest of these are its steps. */
void families_carry(struct plan *plan, const GPtrArray *settings);

/* Sets what Maui does by default, where Capstan does not. */
void parameters_begin(struct plan *plan);
/* Each of these carries over one setting of its family. */
void parameters_carry(struct plan *plan, struct setting *setting);
void principals_carry(struct plan *plan, enum object_kind kind, struct setting *setting);
void reservations_carry(struct plan *plan, struct setting *setting);

/* Weights and caps depend on each other, and are carried over together. */
bool weights_include(const struct setting *setting);
void weights_carry(struct plan *plan);
/* Works out each reservation's periods, once all its settings are known. */
void reservations_finish(struct plan *plan);
