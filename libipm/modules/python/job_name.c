#include "modules/python/job_name.h"

#include "base/base.h"
#include "base/paths.h"
#include "runtime/process.h"

/* The words of a command, each with a null byte after it. */
struct words {
  char *at, *end;
};

static char *next_word(struct words *words) {
  char *word = words->at < words->end ? words->at : NULL;
  if (word) words->at += strlen(word) + 1;
  return word;
}

/* A script may also be a folder. */
static const char *last_part(char *path) {
  if (!path || strcmp(path, "-") == 0) return NULL;
  for (char *end = strchr(path, '\0'); end > path && end[-1] == '/';) *--end = '\0';
  return basename(path);
}

/* These run the script that follows. Each of their options has a value, save those that print something and end. */
static const char *behind_runner(const char *module, struct words *words) {
  while (module && (!strcmp(module, "mpi4py") || !strcmp(module, "mpi4py.run") || !strcmp(module, "mpi4py.futures"))) {
    char *word = next_word(words);
    for (; word && word[0] == '-' && word[1] && strcmp(word, "-m") != 0; word = next_word(words)) {
      if (strcmp(word, "-c") == 0) return NULL;
      if (!strchr(word, '=')) next_word(words);
    }
    if (!word || strcmp(word, "-m") != 0) return last_part(word);
    module = next_word(words);
  }
  return module;
}

/* NULL for a program that is given as text. Python's own letters may share a word, as in -uBm. */
static const char *script_in(struct words *words) {
  for (char *word; (word = next_word(words));) {
    if (word[0] != '-' || !word[1]) return last_part(word);
    if (strcmp(word, "--") == 0) return last_part(next_word(words));
    if (strcmp(word, "--check-hash-based-pycs") == 0) next_word(words);
    const char *letter = word[1] == '-' ? NULL : strpbrk(word, "cmWX");
    if (!letter) continue;
    const char *value = letter[1] ? letter + 1 : next_word(words);
    if (*letter == 'c') return NULL;
    if (*letter == 'm') return behind_runner(value, words);
  }
  return NULL;
}

bool ipm_python_name_job(void) {
  static char command[4096];
  if (strncmp(program_invocation_short_name, "python", strlen("python")) != 0) return false;
  struct words words = {command, command + ipm_read_file("/proc/self/cmdline", command, sizeof command)};
  next_word(&words);
  const char *script = script_in(&words);
  if (script && script[0] && script[0] != '.' && !strchr(script, '/')) ipm_process_name_script(script);
  return script;
}
