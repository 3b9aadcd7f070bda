/* Layers between the user's code and MPI that are linked into the program. */
#pragma once

/* How many frames a site needs to reach the user's code: 1 where no layer is known. */
int ipm_depth_through_layer(void);
