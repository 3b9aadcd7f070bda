/* Just enough of an MPI of MPICH's ABI for one rank, for a processor whose real one is not at hand. */
#include <mpi.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define DEFINE(name, parameters, ...)                                     \
  int PMPI_##name parameters { return (void)(__VA_ARGS__), MPI_SUCCESS; } \
  extern __typeof__(PMPI_##name) MPI_##name __attribute__((weak, alias("PMPI_" #name)))

static MPI_Comm_delete_attr_function *at_finalize;

int MPIR_Dup_fn(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *is_copied) { return 0; }
double PMPI_Wtime(void) { return 0; }

DEFINE(Init, (int *argc, char ***argv), 0);
DEFINE(Finalize, (void), at_finalize &&at_finalize(MPI_COMM_SELF, 0, NULL, NULL));
DEFINE(Query_thread, (int *level), *level = MPI_THREAD_SINGLE);
DEFINE(Get_library_version, (char *text, int *length), *length = (int)(stpcpy(text, "Lone MPI") - text));
DEFINE(Type_size_x, (MPI_Datatype type, MPI_Count *size), *size = type >> 8 & 0xff);
DEFINE(Comm_rank, (MPI_Comm comm, int *rank), *rank = 0);
DEFINE(Comm_size, (MPI_Comm comm, int *size), *size = 1);
DEFINE(Comm_test_inter, (MPI_Comm comm, int *is_inter), *is_inter = 0);
DEFINE(Comm_group, (MPI_Comm comm, MPI_Group *group), *group = 1);
DEFINE(Comm_get_parent, (MPI_Comm * parent), *parent = MPI_COMM_NULL);
DEFINE(Comm_dup, (MPI_Comm comm, MPI_Comm *copy), *copy = comm);
DEFINE(Comm_split_type, (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *part), *part = comm);
DEFINE(Comm_free, (MPI_Comm * comm), 0);
DEFINE(Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler handler), 0);
DEFINE(Comm_create_keyval,
       (MPI_Comm_copy_attr_function * on_copy, MPI_Comm_delete_attr_function *on_delete, int *key, void *extra),
       at_finalize = on_delete);
DEFINE(Comm_set_attr, (MPI_Comm comm, int key, void *value), 0);
DEFINE(Comm_free_keyval, (int *key), 0);
DEFINE(Group_rank, (MPI_Group group, int *rank), *rank = 0);
DEFINE(Group_size, (MPI_Group group, int *size), *size = 1);
DEFINE(Group_translate_ranks, (MPI_Group from, int count, const int *ranks, MPI_Group to, int *result), *result = 0);
DEFINE(Group_free, (MPI_Group * group), 0);
DEFINE(Pcontrol, (const int level, ...), 0);
DEFINE(Bcast, (void *data, int count, MPI_Datatype type, int root, MPI_Comm comm), 0);
DEFINE(Allreduce, (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
       memcpy(out, in, (size_t)count *(type >> 8 & 0xff)));
DEFINE(Sendrecv,
       (const void *out, int count, MPI_Datatype type, int to, int tag, void *in, int room, MPI_Datatype in_type,
        int from, int in_tag, MPI_Comm comm, MPI_Status *status),
       *status = (MPI_Status){count * (type >> 8 & 0xff), 0, from, in_tag, 0}, memcpy(in, out, status->count_lo));
