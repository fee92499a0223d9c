#include "tools/lab/grading/submissions.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::tools::grading {
namespace {

namespace fs = std::filesystem;

bool is_source(const fs::path& path) {
    return std::ranges::count(course::languages, path.extension().native(), &course::Language::extension) > 0;
}

bool is_hidden(const fs::path& path) {
    return path.filename().native().starts_with('.');
}

std::vector<fs::path> sources_below(const fs::path& folder) {
    constexpr int deepest = 3;
    std::vector<fs::path> files;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied);
    for (; entry != fs::end(entry); ++entry) {
        if (is_hidden(*entry) || entry.depth() == deepest) {
            entry.disable_recursion_pending();
        }
        if (is_source(*entry) && !is_hidden(*entry)) {
            files.push_back(*entry);
        }
    }
    std::ranges::sort(files);
    return files;
}

} // namespace

Class list_class(const fs::path& folder, const fs::path& grades) {
    if (!fs::is_directory(folder)) {
        throw Error(
            fmt::format("{} is not a folder: name the one that holds the submissions", folder.string()));
    }
    if (std::error_code absent;
        fs::equivalent(grades / "..", folder, absent) && !sources_below(grades).empty()) {
        throw Error(fmt::format("{} holds a submission: give --output another folder", grades.string()));
    }
    std::vector<Submission> submissions;
    std::vector<fs::path> other_files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (std::error_code absent; is_hidden(entry) || fs::equivalent(entry, grades, absent)) {
            continue;
        }
        const bool is_folder = fs::is_directory(entry.symlink_status());
        if (is_folder || is_source(entry) || entry.is_symlink()) {
            submissions.push_back(
                {is_source(entry) && !is_folder ? entry.path().stem() : entry.path().filename(), entry});
        } else {
            other_files.push_back(entry);
        }
    }
    if (submissions.empty()) {
        throw Error(fmt::format(
            "{} holds no submissions: it needs a folder or a source file for each student", folder.string()));
    }
    std::ranges::sort(submissions, {}, &Submission::student);
    if (const auto twice = std::ranges::adjacent_find(submissions, {}, &Submission::student);
        twice != submissions.end()) {
        throw Error(fmt::format("{} has two submissions by {}: keep one", folder.string(), twice->student));
    }
    std::ranges::sort(other_files);
    return {submissions, other_files};
}

std::vector<fs::path> find_answers(const Submission& submission, const course::Lab& lab, bool is_only_lab) {
    if (!fs::is_directory(fs::symlink_status(submission.path))) {
        if (!is_only_lab && is_source(submission.path)) {
            throw Error("a single file does not say which lab it answers: grade it with --lab");
        }
        return is_source(submission.path) ? std::vector{submission.path} : std::vector<fs::path>();
    }
    const std::vector<fs::path> sources = sources_below(submission.path);
    const auto those = [&](auto test) {
        std::vector<fs::path> files;
        std::ranges::copy_if(sources, std::back_inserter(files), test);
        return files;
    };
    std::vector<fs::path> named = those([&](const fs::path& file) {
        return file.stem() == lab.name ||
               (file.stem() == course::answer_stem && file.parent_path().filename() == lab.name);
    });
    if (!named.empty() || !is_only_lab) {
        return named;
    }
    const auto is_at_top = [&](const fs::path& file) {
        return fs::equivalent(file.parent_path(), submission.path);
    };
    std::vector<fs::path> kernels =
        those([&](const fs::path& file) { return is_at_top(file) && file.stem() == course::answer_stem; });
    return kernels.empty() ? those(is_at_top) : kernels;
}

} // namespace stagesim::tools::grading
