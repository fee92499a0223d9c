#include "tools/lab/submissions/class_list.hpp"

#include "sim/report/terminal.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>

namespace stagesim::tools::submissions {
namespace {

namespace fs = std::filesystem;

/// A folder or a file at the top of a class.
struct Entry {
    fs::path path;
    /// Empty if it belongs to nobody.
    std::string student;
    /// Tells namesakes apart.
    std::string number;
    /// What the student called it; empty if the download added the folder.
    std::string name;
    bool is_of_download = false;
};

Entry read_entry(const fs::directory_entry& entry) {
    // "Ada Lovelace_31_assignsubmission_file_" is a folder, or the start of a file's name. The number differs
    // between assignments.
    static const std::regex moodle(R"((.+?)_(\d+)_assignsubmission_[a-z]+_?(.*))");
    // "lovelaceada_LATE_31_907_kernel-1.cl". The first number is the student's, in every assignment.
    static const std::regex canvas(R"((.+?)_(?:LATE_|late_)?(\d+)_(?:\d+_(.+)|((?:text|link)\.html)))");
    const std::string name = entry.path().filename();
    std::smatch parts;
    if (std::regex_match(name, parts, moodle)) {
        return {entry, parts[1], parts[2], parts[3], true};
    }
    if (fs::is_directory(entry.symlink_status())) {
        return {entry, name};
    }
    if (std::regex_match(name, parts, canvas)) {
        return {entry, parts.format("$1_$2"), "", parts.format("$3$4"), true};
    }
    if (is_source(name) || is_zip(name)) {
        return {entry, entry.path().stem(), "", name};
    }
    return {entry, entry.is_symlink() ? name : "", "", name};
}

/// It becomes the name of a report's file.
std::string name_for_student(const Entry& entry, const std::vector<Entry>& entries) {
    constexpr std::size_t longest_name = 200;
    const bool has_namesake = std::ranges::any_of(entries, [&](const Entry& other) {
        return other.student == entry.student && other.number != entry.number;
    });
    const std::string name = sim::report::printable(entry.student).substr(0, longest_name);
    return has_namesake && !entry.number.empty() ? name + "_" + entry.number : name;
}

std::vector<Entry> read_entries(const fs::path& folder, const fs::path& grades, Unpacker& unpacker) {
    std::vector<Entry> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (std::error_code absent; fs::equivalent(entry, grades, absent)) {
            HandedFiles files;
            unpacker.gather(entry, "", files);
            if (!files.sources.empty()) {
                throw Error(
                    fmt::format("{} holds a submission: give --output another folder", grades.string()));
            }
        } else if (!is_litter(entry.path().filename())) {
            entries.push_back(read_entry(entry));
        }
    }
    std::ranges::sort(entries, {}, &Entry::path);
    return entries;
}

} // namespace

Class list_class(const fs::path& path, const fs::path& grades, Unpacker& unpacker) {
    if (!fs::is_directory(path) && !(is_zip(path) && fs::is_regular_file(path))) {
        throw Error(fmt::format("{} is neither a folder nor a zip: name the one that holds the submissions",
                                path.string()));
    }
    std::vector<Entry> entries =
        read_entries(fs::is_directory(path) ? path : unpacker.unpack_download(path), grades, unpacker);
    // Zipping a folder, or unpacking a download, puts one more folder around the class.
    if (entries.size() == 1 && !entries.front().is_of_download &&
        fs::is_directory(fs::symlink_status(entries.front().path))) {
        std::vector<Entry> inner = read_entries(entries.front().path, grades, unpacker);
        if (!fs::is_directory(path) || std::ranges::any_of(inner, &Entry::is_of_download)) {
            entries = std::move(inner);
        }
    }
    std::map<std::string, Submission> by_student;
    Class result;
    for (const Entry& entry : entries) {
        if (entry.student.empty()) {
            result.other_files.push_back({entry.name, "it is no folder, zip or source file"});
        } else {
            const std::string name = name_for_student(entry, entries);
            unpacker.gather(
                entry.path, entry.name,
                by_student.try_emplace(name, Submission{name, {}, entry.number}).first->second.files);
        }
    }
    if (by_student.empty()) {
        throw Error(
            fmt::format("{} holds no submissions: it needs a folder, a zip or a source file for each student",
                        path.string()));
    }
    for (auto& [student, submission] : by_student) {
        result.submissions.push_back(std::move(submission));
    }
    return result;
}

} // namespace stagesim::tools::submissions
