#include "daemon/host/registry.h"

#include <dlfcn.h>
#include <link.h>
#include <spdlog/spdlog.h>

#include <boost/dll/shared_library.hpp>
#include <fstream>
#include <set>
#include <stdexcept>

#include "daemon/host/failure.h"

namespace puzzle::daemon {
namespace {

constexpr const char* kEntry = "puzzle_engine_entry";

// The loader maps a file without looking at its size, and dies of SIGBUS on a truncated one.
void CheckComplete(const std::filesystem::path& file) {
  const uint64_t size = std::filesystem::file_size(file);
  std::ifstream in(file, std::ios::binary);
  if (!in) throw std::runtime_error("it cannot be read");
  ElfW(Ehdr) header = {};
  in.read(reinterpret_cast<char*>(&header), sizeof(header));
  if (in && std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    throw std::runtime_error("it is not a shared library");
  }
  uint64_t end = header.e_shoff + uint64_t{header.e_shnum} * header.e_shentsize;
  in.seekg(header.e_phoff);
  for (int i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) segment = {};
    in.read(reinterpret_cast<char*>(&segment), sizeof(segment));
    end = std::max<uint64_t>(end, segment.p_offset + segment.p_filesz);
  }
  if (!in || end > size) throw std::runtime_error("the file is truncated");
}

}  // namespace

Registry::Registry(const std::filesystem::path& folder) {
  if (folder.empty()) return;
  std::error_code error;
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".so") files.insert(std::filesystem::absolute(entry.path()));
  }
  for (const auto& file : files) {
    try {
      Load(file);
    } catch (const std::exception& cause) {
      spdlog::warn("event=plugin_skipped file={} cause={}", Quoted(file.string()),
                   Quoted(cause.what()));
    }
  }
  if (engines_.empty()) spdlog::error("event=no_engines folder={}", Quoted(folder.string()));
}

void Registry::Load(const std::filesystem::path& file) {
  CheckComplete(file);
  std::error_code error;
  // It is never unloaded, so that an engine need not tear its static data down.
  const auto mode = static_cast<boost::dll::load_mode::type>(RTLD_NOW | RTLD_NODELETE);
  // The overload that throws would add an errno that has nothing to do with the cause.
  const boost::dll::shared_library library(file, error, mode);
  if (error) {
    const char* cause = dlerror();
    throw std::runtime_error(cause != nullptr ? cause : "the loader refused it");
  }
  if (!library.has(kEntry)) throw std::runtime_error(fmt::format("it exports no {}", kEntry));
  Add(library.get<const puzzle_engine>(kEntry));
}

void Registry::Add(const puzzle_engine& entry) {
  if (entry.abi_version != PUZZLE_ABI_VERSION) {
    throw std::runtime_error(fmt::format(
        "it has ABI version {} and this daemon has {}; rebuild it against this puzzle_engine.h",
        entry.abi_version, PUZZLE_ABI_VERSION));
  }
  const Engine engine = ReadAbiStruct(entry);
  if (engine.name == nullptr || engine.description == nullptr || engine.estimate == nullptr ||
      engine.solve == nullptr) {
    throw std::runtime_error("its entry lacks struct_size, name, description, estimate or solve");
  }
  const std::string_view name = engine.name;
  if (name.empty() || name.size() > 32 || name == "auto" ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string_view::npos) {
    throw std::runtime_error(fmt::format("{} is not a valid name", Quoted(name, 64)));
  }
  const auto next = std::ranges::find_if(engines_, [&](auto& other) { return other.name >= name; });
  if (next != engines_.end() && next->name == name) {
    throw std::runtime_error(fmt::format("it is a duplicate of the engine {}", name));
  }
  engines_.insert(next, engine);
}

const Engine* Registry::Find(std::string_view name) const {
  if (name.empty() || name == "auto") return nullptr;
  const auto found = std::ranges::find(engines_, name, &Engine::name);
  if (found != engines_.end()) return &*found;
  std::string names = "auto";
  for (const Engine& engine : engines_) names += fmt::format(", {}", engine.name);
  throw Failure(kUnknownEngine,
                fmt::format("there is no engine {}; choose one of {}", Quoted(name, 64), names),
                "engine");
}

}  // namespace puzzle::daemon
