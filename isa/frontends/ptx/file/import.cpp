#include "isa/frontends/ptx/file/import.hpp"

#include "isa/frontends/ptx/file/kernel.hpp"
#include "isa/frontends/ptx/file/source_map.hpp"
#include "isa/frontends/ptx/file/variables.hpp"
#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::isa::ptx {
namespace {

/// Namespaces, template arguments and blanks may be left out of a kernel's name.
bool can_stand_for(std::string wanted, const std::string& symbol) {
    std::string name = "::" + source_name(symbol);
    std::erase(name, ' ');
    std::erase(wanted, ' ');
    return wanted.empty() || name.ends_with("::" + wanted) ||
           name.substr(0, name.find('<')).ends_with("::" + wanted);
}

class ParsedFile final : public detail::KernelSource {
public:
    ParsedFile(File file, std::uint64_t max_program_size)
        : file_(std::move(file)), max_program_size_(max_program_size) {}

    std::vector<std::string> kernel_symbols() override { return file_.kernels; }

    /// Overloads share a name, so they are listed by their symbols.
    std::vector<std::string> kernel_names() override {
        std::vector<std::string> names(file_.kernels.size());
        std::ranges::transform(file_.kernels, names.begin(), source_name);
        std::vector<std::string> listed = names;
        for (std::size_t index = 0; index < names.size(); ++index) {
            listed[index] = std::ranges::count(names, names[index]) > 1 ? file_.kernels[index] : names[index];
        }
        return listed;
    }

    Kernel kernel(const std::string& name) override {
        std::vector<std::string> matches = file_.kernels;
        const auto is_exact = [&](const std::string& symbol) {
            return symbol == name || source_name(symbol) == name;
        };
        const bool has_exact_match = std::ranges::any_of(matches, is_exact);
        std::erase_if(matches, [&](const std::string& symbol) {
            return has_exact_match ? !is_exact(symbol) : !can_stand_for(name, symbol);
        });
        if (file_.kernels.empty()) {
            throw Error(fmt::format("{} has no kernel: none of its functions is an .entry", file_.path));
        }
        if (matches.size() != 1) {
            throw Error(fmt::format("{} has {}. Choose one of these with {}:\n  {}", file_.path,
                                    matches.empty() ? "no kernel named " + name : "several kernels",
                                    name_of(Setting::kernel), fmt::join(kernel_names(), "\n  ")));
        }
        return Kernel(translate_kernel(file_, file_.functions.at(matches.front()), max_program_size_));
    }

private:
    File file_;
    std::uint64_t max_program_size_;
};

} // namespace

bool is_ptx_file(const std::filesystem::path& path) {
    return boost::iequals(path.extension().string(), ".ptx");
}

Module import_file(const std::filesystem::path& path, const ImportOptions& options) {
    std::optional<std::string> text = options.text ? options.text : text_of_file(path);
    if (!text) {
        throw Error(fmt::format("cannot read {}: it must be a file of at most 64 MiB", path.string()));
    }
    return Module(std::make_shared<ParsedFile>(parse_file(path, std::move(*text)), options.max_program_size));
}

} // namespace stagesim::isa::ptx
