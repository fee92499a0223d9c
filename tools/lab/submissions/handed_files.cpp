#include "tools/lab/submissions/handed_files.hpp"

#include "sim/inputs/text.hpp"
#include "tools/lab/course/course.hpp"
#include "tools/support/process/process.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace stagesim::tools::submissions {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_source = 256 << 10;
constexpr std::uintmax_t largest_inner_zip = 16 << 20;
/// These two also end a zip that holds itself.
constexpr std::ptrdiff_t deepest = 32;
constexpr std::size_t most_files = 2000;

process::ProcessResult unzip(std::vector<std::string> words, std::size_t most_bytes) {
    // The empty password keeps it from asking for one.
    words.insert(words.begin(), {"env", "LC_ALL=C.UTF-8", "UNZIP=-P \"\"", "unzip"});
    process::ProcessResult result = process::run_process(words, {std::chrono::minutes(1), most_bytes});
    if (constexpr int not_found = 127; result.status == not_found) {
        throw Error("nothing was graded, since a submission is a zip: install the package unzip");
    }
    // That status only warns, as of the backslashes that Windows puts into names.
    constexpr int warned = 1;
    result.status = result.status == warned ? 0 : result.status;
    return result;
}

/// unzip takes a member's name as a pattern.
std::string literal_pattern(const std::string& member) {
    static const std::regex special(R"([-\\*?\[\]])");
    return std::regex_replace(member, special, R"(\$&)");
}

void pass_over(const fs::path& name, std::string reason, HandedFiles& files) {
    files.passed_over.push_back({name.empty() ? "." : name, std::move(reason)});
}

/// Says so, once.
bool is_full(const fs::path& name, HandedFiles& files) {
    if (files.sources.size() + files.passed_over.size() == most_files) {
        pass_over(name, fmt::format("it and the rest come after {} other files", most_files), files);
    }
    return files.sources.size() + files.passed_over.size() > most_files;
}

} // namespace

bool is_source(const fs::path& name) {
    return std::ranges::count(course::languages, sim::inputs::extension_of(name),
                              &course::Language::extension) > 0;
}

bool is_zip(const fs::path& name) {
    return sim::inputs::extension_of(name) == ".zip";
}

bool is_litter(const fs::path& name) {
    return std::ranges::any_of(name, [](const fs::path& part) {
        return part == "__MACOSX" || (part.native().starts_with('.') && part != "." && part != "..");
    });
}

void Unpacker::gather(const fs::path& path, const fs::path& name, HandedFiles& files) try {
    const fs::file_status status = fs::symlink_status(path);
    if (std::distance(name.begin(), name.end()) > deepest) {
        pass_over(name, fmt::format("it lies more than {} folders deep", deepest), files);
    } else if (fs::is_directory(status)) {
        gather_folder(path, name, files);
    } else if (!fs::is_regular_file(status)) {
        pass_over(name, "it is a link, and not the file itself", files);
    } else if (is_zip(name)) {
        gather_zip(fs::absolute(path), name, files);
    } else if (!is_source(name)) {
        pass_over(name, "it is no zip or source file", files);
    } else if (fs::file_size(path) > largest_source) {
        pass_over(name, fmt::format("it is larger than {} KB", largest_source >> 10U), files);
    } else {
        files.sources.push_back({name, path});
    }
} catch (const fs::filesystem_error& error) {
    pass_over(name, "it cannot be read: " + error.code().message(), files);
}

void Unpacker::gather_folder(const fs::path& folder, const fs::path& name, HandedFiles& files) {
    std::vector<fs::path> paths{fs::directory_iterator(folder), {}};
    std::ranges::sort(paths);
    for (const fs::path& path : paths) {
        if (!is_litter(path.filename()) && !is_full(name / path.filename(), files)) {
            gather(path, name / path.filename(), files);
        }
    }
}

/// Members are copied out one by one and under our own names, so a zip chooses neither where nor how much is
/// written.
void Unpacker::gather_zip(const fs::path& zip, const fs::path& name, HandedFiles& files) {
    const fs::path plain_name = folder_.path() / fmt::format("{}.zip", ++unpacked_);
    fs::create_symlink(zip, plain_name);
    const process::ProcessResult listing = unzip({"-Z1", plain_name}, largest_inner_zip);
    if (!listing.succeeded() || listing.output.starts_with("Empty zipfile")) {
        pass_over(name, "it is no zip that can be unpacked", files);
        return;
    }
    std::istringstream members(listing.output);
    for (std::string member; std::getline(members, member);) {
        std::string with_slashes = member;
        std::ranges::replace(with_slashes, '\\', '/');
        const fs::path inner = name / fs::path(with_slashes).relative_path();
        if (!inner.has_filename() || is_litter(with_slashes) || is_full(inner, files)) {
            continue;
        }
        if (!is_source(inner) && !is_zip(inner)) {
            pass_over(inner, "it is no zip or source file", files);
            continue;
        }
        const process::ProcessResult contents = unzip({"-p", plain_name, literal_pattern(member)},
                                                      is_zip(inner) ? largest_inner_zip : largest_source);
        if (!contents.succeeded()) {
            pass_over(inner, "it is too large, damaged, or locked by a password", files);
            continue;
        }
        const fs::path copy =
            folder_.path() / fmt::format("{}{}", ++unpacked_, sim::inputs::extension_of(inner));
        course::write_file(copy, contents.output);
        gather(copy, inner, files);
        if (is_zip(inner)) {
            fs::remove(copy);
            files.passed_over.push_back({inner, "it was unpacked", true});
        }
    }
}

fs::path Unpacker::unpack_download(const fs::path& zip) {
    const fs::path plain_name = folder_.path() / "download.zip";
    fs::create_symlink(fs::absolute(zip), plain_name);
    fs::path folder = folder_.path() / "download";
    if (const process::ProcessResult result =
            unzip({"-qq", "-o", plain_name, "-d", folder}, largest_inner_zip);
        !result.succeeded()) {
        throw Error(fmt::format("{} cannot be unpacked: download it again, or name a folder\n{}",
                                zip.string(), result.errors));
    }
    return folder;
}

} // namespace stagesim::tools::submissions
