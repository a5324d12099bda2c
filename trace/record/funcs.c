/* Names callbacks, static ones too, by reading the program's own ELF file with libdw. */
#include "trace/record/funcs.h"

#include "trace/record/file.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define ROOM_FOR_LIBDW (16 << 20)

struct known_func *known_funcs[FUNC_BUCKETS];

/* The program, or the shared library, that an address lies in. */
struct object {
  uintptr_t address, bias;
  const char *path;
};

static int find_object(struct dl_phdr_info *info, size_t size, void *data) {
  struct object *object = data;
  (void)size;
  for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
       part++) {
    if (part->p_type == PT_LOAD &&
        object->address - (info->dlpi_addr + part->p_vaddr) < part->p_memsz) {
      object->bias = info->dlpi_addr;
      object->path = info->dlpi_name[0] != '\0' ? info->dlpi_name : "/proc/self/exe";
      return 1;
    }
  }
  return 0;
}

/* libdw's own search for separate debug files would ask a debuginfod server over the network. */
static int find_no_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                             const char *file, const char *link, GElf_Word crc, char **found) {
  (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)crc, (void)found;
  return -1;
}

/* We open each file for libdw, so that its descriptor cannot take the place of a closed 0 or 1. */
static Dwfl_Module *module_of(const struct object *object) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debuginfo};
  static Dwfl *dwfl;
  if (dwfl == NULL && (dwfl = dwfl_begin(&callbacks)) == NULL)
    return NULL;
  Dwfl_Module *module = dwfl_addrmodule(dwfl, object->address);
  int fd = module == NULL ? open_above_stdio(object->path, O_RDONLY) : -1;
  if (fd < 0)
    return module;
  dwfl_report_begin_add(dwfl);
  module = dwfl_report_elf(dwfl, object->path, object->path, fd, object->bias, true);
  dwfl_report_end(dwfl, NULL, NULL);
  if (module == NULL)
    close(fd);
  return module;
}

/* When memory runs out, libdw ends the program or crashes. So it is asked only while there is room.
 */
static int has_room_for_libdw(void) {
  void *room =
      mmap(NULL, ROOM_FOR_LIBDW, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return room != MAP_FAILED && munmap(room, ROOM_FOR_LIBDW) == 0;
}

static void tell_of_missing_names(const struct object *object) {
  static int has_told;
  if (!has_told)
    fprintf(stderr, "strm: the trace lacks names of callbacks: cannot read %s: %s\n", object->path,
            errno != 0 ? strerror(errno) : dwfl_errmsg(-1));
  has_told = 1;
}

/* A compiler adds suffixes such as ".constprop.0" and ".lto_priv.1", and no C name has a dot. */
static void find_name(Dwfl_Module *module, struct known_func *func) {
  GElf_Sym symbol;
  GElf_Off offset;
  const char *name =
      dwfl_module_addrinfo(module, func->address, &offset, &symbol, NULL, NULL, NULL);
  if (name != NULL && offset == 0 && name[0] != '\0')
    snprintf(func->name, sizeof func->name, "%.*s", (int)strcspn(name, ".@"), name);
}

struct search {
  Dwarf_Die *unit;
  Dwarf_Addr address;
  const char *file;
  int line;
};

static int try_function(Dwarf_Die *function, void *data) {
  struct search *search = data;
  if (dwarf_haspc(function, search->address) != 1)
    return DWARF_CB_OK;
  /* clang calls the unit's own file number 0, which libdw takes for none. */
  if (dwarf_decl_line(function, &search->line) == 0)
    search->file = dwarf_decl_file(function) ?: dwarf_diename(search->unit);
  return DWARF_CB_ABORT;
}

/* Walks the units, since clang leaves out the index that would lead straight to the right one. */
static void find_definition(Dwfl_Module *module, struct known_func *func) {
  Dwarf_Addr bias;
  Dwarf_Attribute attribute;
  for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias)) != NULL;) {
    struct search search = {.unit = unit, .address = func->address - bias};
    if (dwarf_haspc(unit, search.address) == 1)
      dwarf_getfuncs(unit, try_function, &search, 0);
    if (search.file == NULL)
      continue;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    int is_relative = folder != NULL && search.file[0] != '/';
    if (asprintf(&func->file, "%s%s%s", is_relative ? folder : "", is_relative ? "/" : "",
                 search.file) < 0)
      func->file = NULL;
    func->line = search.line;
    return;
  }
}

const struct known_func *func_add(uintptr_t address) {
  static uint32_t count;
  struct known_func *func = malloc(sizeof *func);
  if (func == NULL)
    return NULL;
  *func = (struct known_func){.address = address, .id = ++count, .next = *func_bucket(address)};
  *func_bucket(address) = func;

  struct object object = {.address = address};
  int is_in_object = dl_iterate_phdr(find_object, &object);
  /* In a stripped program, this is the number that addr2line takes. */
  snprintf(func->name, sizeof func->name, "func_%" PRIxPTR, address - object.bias);
  if (!is_in_object)
    return func;
  errno = 0;
  Dwfl_Module *module = module_of(&object);
  if (module != NULL && has_room_for_libdw()) {
    find_name(module, func);
    find_definition(module, func);
  }
  /* libelf makes no difference between a symbol that is not there and one that it cannot load. */
  if (module == NULL || errno == ENOMEM)
    tell_of_missing_names(&object);
  return func;
}
