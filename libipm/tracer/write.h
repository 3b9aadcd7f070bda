/* What a <stack> of the profile holds. */
#pragma once

#include "profile/xml.h"
#include "tracer/walk.h"

/* Goes on from the element's other attributes to its end. */
void write_stack(struct ipm_xml *xml, const struct process *process, const struct stack *stack);
