/* Notices when what IPM knows of the address space may no longer hold. */
#pragma once

/* Libraries have come or gone, so one may lie where another did. */
void ipm_forget_libraries(void);
