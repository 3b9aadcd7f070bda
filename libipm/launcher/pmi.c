/* PMI-1 and PMI-2, as Hydra, Slurm and Flux speak them: text on a socket. This joins MPI's own conversation, since a
 * second one would hang Slurm's server. MPI is about to write, so it awaits no answer that could be mixed up with ours.
 */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/base.h"
#include "launcher/launcher.h"
#include "launcher/node.h"
#include "launcher/protocol.h"

enum { LENGTH_DIGITS = 6, LONGEST_MESSAGE = 1024 }; /* a message of PMI-2 starts with its length */

static int wire = -1;
static bool is_pmi_2;

static bool may_go_on(ssize_t result, short event) {
  return result > 0 ||
         (result < 0 && (errno == EINTR || (errno == EAGAIN && poll(&(struct pollfd){wire, event, 0}, 1, -1))));
}

static bool send_all(const char *bytes, size_t length) {
  for (ssize_t sent = 0; length; bytes += sent, length -= sent) {
    if (!may_go_on(sent = send(wire, bytes, length, MSG_NOSIGNAL), POLLOUT)) return false;
    if (sent < 0) sent = 0;
  }
  return true;
}

static bool receive_all(char *bytes, size_t length) {
  for (ssize_t got = 0; length; bytes += got, length -= got) {
    if (!may_go_on(got = recv(wire, bytes, length, 0), POLLIN)) return false;
    if (got < 0) got = 0;
  }
  return true;
}

/* Whether the answer to a command holds that text. */
static bool ask(const char *command, const char *wanted) {
  char text[LONGEST_MESSAGE + 1] = "";
  int length = is_pmi_2 ? snprintf(text, sizeof text, "%-*zu%s", LENGTH_DIGITS, strlen(command), command)
                        : snprintf(text, sizeof text, "%s\n", command);
  if (!send_all(text, length)) return false;
  memset(text, 0, sizeof text);
  if (is_pmi_2) {
    size_t announced = receive_all(text, LENGTH_DIGITS) ? strtoul(text, NULL, 10) : 0;
    return announced <= LONGEST_MESSAGE && receive_all(text, announced) && strcasestr(text, wanted);
  }
  for (char *at = text; at < text + LONGEST_MESSAGE && receive_all(at, 1) && *at != '\n';) at++;
  return strcasestr(text, wanted);
}

static bool has_signed_in(int rank) {
  char command[512];
  if (is_pmi_2)
    snprintf(command, sizeof command, "cmd=kvs-get;jobid=;srcid=%d;key=" IPM_LAUNCHER_KEY "-%d;", rank, rank);
  else
    snprintf(command, sizeof command, "cmd=get kvsname=%s key=" IPM_LAUNCHER_KEY "-%d", ipm_pmi.job, rank);
  return ask(command, "value=here");
}

static void sign_in(int fd) {
  const char *rank = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("PMI_ID");
  if (!rank) return;
  char command[512];
  wire = fd;
  ipm_pmi.own_rank = (int)strtol(rank, NULL, 10);
  if (is_pmi_2)
    snprintf(command, sizeof command, "cmd=kvs-put;key=" IPM_LAUNCHER_KEY "-%d;value=here;", ipm_pmi.own_rank);
  else
    snprintf(command, sizeof command, "cmd=put kvsname=%s key=" IPM_LAUNCHER_KEY "-%d value=here", ipm_pmi.job,
             ipm_pmi.own_rank);
  if (ask(command, "rc=0")) ipm_pmi.has_signed_in = has_signed_in;
  if (ipm_pmi.job[0]) ipm_node_sign_in(ipm_pmi.job, ipm_pmi.own_rank);
}

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

void ipm_launcher_sees_write(int fd, const char *bytes, size_t length) {
  char text[LONGEST_MESSAGE];
  int type;
  IPM_KEEP_ERRNO();
  if (ipm_pmi.has_barrier || getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) != 0) return;
  ipm_copy_text(text, length < sizeof text ? length + 1 : sizeof text, bytes);
  bool names_job = sscanf(text, "cmd=%*[getpu] kvsname=%255s", ipm_pmi.job) == 1;
  is_pmi_2 = strlen(text) > LENGTH_DIGITS && starts_with(text + LENGTH_DIGITS, "cmd=kvs-fence;");
  if (ipm_launcher_signs_in && wire < 0 && (names_job || is_pmi_2)) sign_in(fd);
  /* A barrier of some ranks alone names their group. */
  ipm_pmi.has_barrier = fd == wire && (is_pmi_2 || starts_with(text, "cmd=barrier_in\n") ||
                                       starts_with(text, "cmd=barrier_in group=WORLD"));
}
