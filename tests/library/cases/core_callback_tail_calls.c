// Each callback ends in an MPI call, which the optimiser turns into a jump, so that it returns into MPI itself.
// flags: -O2
// expect: call=MPI_Barrier count=4
// expect: call=MPI_Error_class count=4
// expect: call=MPI_Status_set_elements,MPI_Status_set_cancelled count=2
#include <mpi.h>
#include <stdio.h>

static int ignored, reductions;

static int on_delete(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)value, (void)extra;
  return MPI_Barrier(MPI_COMM_SELF);
}

static void on_error(MPI_Comm *comm, int *code, ...) {
  (void)comm;
  MPI_Error_class(*code, &ignored);
}

static void reduce(void *in, void *inout, int *count, MPI_Datatype *type) {
  (void)in, (void)inout, (void)count;
  reductions++;
  MPI_Type_size(*type, &ignored);
}

static int query(void *state, MPI_Status *status) {
  (void)state;
  MPI_Status_set_elements(status, MPI_BYTE, 0);
  return MPI_Status_set_cancelled(status, 0);
}

static int release(void *state) { return state != NULL; }
static int cancel(void *state, int is_complete) { return state && is_complete; }

static void attributes(void) {
  int key;
  MPI_Comm copy;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm_set_attr(copy, key, NULL);
  MPI_Comm_free(&copy);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

static void errors(void) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(on_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Send(&ignored, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
  MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER);
}

static void operations(void) {
  int rank, in = 1, out = 2;
  MPI_Op op;
  MPI_Request request;
  MPI_Op_create(reduce, 1, &op);
  MPI_Reduce_local(&in, &out, 1, MPI_INT, op);
  MPI_Allreduce(&in, &out, 1, MPI_INT, op, MPI_COMM_WORLD);
  MPI_Scan(&in, &out, 1, MPI_INT, op, MPI_COMM_WORLD);
  MPI_Iallreduce(&in, &out, 1, MPI_INT, op, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  printf("expect: call=MPI_Type_size rank=%d count=%d\n", rank, reductions);
}

int main(int argc, char **argv) {
  MPI_Request request;
  MPI_Status status;
  MPI_Init(&argc, &argv);
  attributes();
  errors();
  operations();
  MPI_Grequest_start(query, release, cancel, NULL, &request);
  MPI_Grequest_complete(request);
  MPI_Wait(&request, &status);
  return MPI_Finalize();
}
