#include "tools/lab/course/progress.hpp"

#include "tools/lab/course/course.hpp"
#include "tools/lab/course/table.hpp"

#include <sstream>

namespace stagesim::tools::course {
namespace {

constexpr int progress_format = 1;

} // namespace

Progress read_progress(const std::filesystem::path& path) try {
    Progress progress;
    if (!std::filesystem::exists(path)) {
        return progress;
    }
    const toml::table document = read_versioned_toml(path, progress_format);
    TableReader labs = TableReader(document).table("labs");
    for (const std::string& name : labs.keys()) {
        TableReader entry = labs.table(name);
        progress[name] = {entry.has("digest") ? entry.text("digest") : "", entry.amount("marks"),
                          entry.flag("passed"), static_cast<std::size_t>(entry.amount("hints_shown"))};
    }
    return progress;
} catch (const Error& error) {
    throw Error(fmt::format("{}. Deleting this file loses none of your answers.", error.what()));
}

void write_progress(const std::filesystem::path& path, const Progress& progress) {
    toml::table labs;
    for (const auto& [name, lab] : progress) {
        toml::table entry{{"marks", lab.marks},
                          {"passed", lab.passed},
                          {"hints_shown", static_cast<std::int64_t>(lab.hints_shown)}};
        if (!lab.digest.empty()) {
            entry.insert("digest", lab.digest);
        }
        labs.insert(name, std::move(entry));
    }
    std::ostringstream text;
    text << toml::table{{"format", progress_format}, {"labs", labs}} << '\n';
    write_file(path, text.str());
}

} // namespace stagesim::tools::course
