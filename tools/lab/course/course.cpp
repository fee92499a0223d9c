#include "tools/lab/course/course.hpp"

#include "sim/inputs/text.hpp"
#include "tools/support/console/output_files.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace stagesim::tools::course {
namespace {

namespace fs = std::filesystem;

constexpr std::pair<std::string_view, std::string_view> template_files[] = {
#include "lab_template.inc"
};

std::string text_without_returns(const fs::path& path) {
    std::string text = sim::inputs::read_text(path);
    std::erase(text, '\r');
    return text;
}

std::string_view without_leading_zeros(std::string_view number) {
    return number.substr(std::min(number.find_first_not_of('0'), number.size()));
}

bool is_short_name(std::string_view wanted, std::string_view name) {
    const std::size_t dash = name.find_first_not_of("0123456789");
    if (wanted.empty() || dash == 0 || dash == std::string_view::npos) {
        return false;
    }
    return wanted == name.substr(dash + 1) ||
           without_leading_zeros(wanted) == without_leading_zeros(name.substr(0, dash));
}

} // namespace

fs::path Lab::starter(std::string_view extension) const {
    const std::vector<fs::path> files = starters();
    if (files.empty()) {
        throw Error(fmt::format("{} needs a starter.cpp, starter.cl or starter.cu", folder.string()));
    }
    const auto wanted = std::ranges::find(files, fs::path(extension), &fs::path::extension);
    return wanted == files.end() ? files.front() : *wanted;
}

std::vector<fs::path> Lab::starters() const {
    return sources_named(folder, "starter");
}

std::vector<fs::path> Lab::solutions() const {
    return sources_named(folder, "solution");
}

std::vector<std::string> Lab::hints() const {
    constexpr std::string_view heading = "\n## ";
    const fs::path path = folder / hints_name;
    const std::string text = "\n" + (fs::exists(path) ? text_without_returns(path) : "");
    std::vector<std::string> steps;
    for (std::size_t begin = text.find(heading); begin != std::string::npos;) {
        begin += heading.size();
        const std::size_t end = text.find(heading, begin);
        steps.emplace_back(sim::inputs::trim(std::string_view(text).substr(begin, end - begin)));
        begin = end;
    }
    return steps;
}

Lab Lab::as_handed_out() const {
    Lab visible = *this;
    std::erase_if(visible.rubric.cases, [](const Case& each) { return each.is_hidden; });
    return visible;
}

void Lab::copy_marking_files(const fs::path& to) const {
    std::set<fs::path> names(rubric.files.begin(), rubric.files.end());
    for (const fs::path& file : starters()) {
        names.insert(file.filename());
    }
    for (const BufferRule& buffer : rubric.buffers) {
        names.insert(buffer.file);
    }
    for (const Case& each : rubric.cases) {
        for (const auto& [buffer, file] : each.files) {
            names.insert(file);
        }
    }
    // The labs of a course may share a device file that lies beside them.
    if (const fs::path device = fs::path(rubric.device).lexically_normal().lexically_relative(folder);
        !device.native().starts_with("../..")) {
        names.insert(device);
    }
    names.erase("");
    for (const fs::path& name : names) {
        copy_bytes(folder / name, to / name);
    }
}

Lab read_lab(const fs::path& folder) {
    const fs::path real = fs::canonical(folder);
    return {real.filename(), real, read_rubric(real / rubric_name)};
}

std::vector<Lab> read_course(const fs::path& folder) {
    if (!fs::is_directory(folder)) {
        throw Error(
            fmt::format("{} is not a folder: name the folder of a course or of a lab", folder.string()));
    }
    if (fs::exists(folder / rubric_name)) {
        return {read_lab(folder)};
    }
    std::vector<Lab> labs;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.is_directory() && fs::exists(entry.path() / rubric_name)) {
            labs.push_back(read_lab(entry));
        }
    }
    if (labs.empty()) {
        throw Error(
            fmt::format("{} holds no lab: a lab is a folder with a {}, and 'stagesim lab new' starts one",
                        folder.string(), rubric_name));
    }
    std::ranges::sort(labs, {}, &Lab::name);
    return labs;
}

std::vector<std::filesystem::path> files_of(const std::vector<Lab>& labs) {
    std::vector<std::filesystem::path> files;
    for (const Lab& lab : labs) {
        for (const std::filesystem::path& file : std::filesystem::directory_iterator(lab.folder)) {
            // A teacher may keep a lab's outputs beside it, and write them again.
            if (file.extension() != ".zip" && file.extension() != ".json" && file.extension() != ".csv") {
                files.push_back(file);
            }
        }
    }
    return files;
}

const Lab& find_lab(const std::vector<Lab>& labs, std::string_view name) {
    name.remove_suffix(name.ends_with('/') ? 1 : 0);
    if (const auto exact = std::ranges::find(labs, name, &Lab::name); exact != labs.end()) {
        return *exact;
    }
    const auto is_meant = [&](const Lab& lab) {
        return is_short_name(name, lab.name);
    };
    if (std::ranges::count_if(labs, is_meant) == 1) {
        return *std::ranges::find_if(labs, is_meant);
    }
    std::vector<std::string> names(labs.size());
    std::ranges::transform(labs, names.begin(), &Lab::name);
    throw Error(fmt::format("{} names no single lab: choose one of {}", sim::inputs::in_quotes(name),
                            fmt::join(names, ", ")));
}

std::vector<fs::path> sources_named(const fs::path& folder, std::string_view stem) {
    std::vector<fs::path> files;
    for (const Language& language : languages) {
        const fs::path file = folder / fmt::format("{}{}", stem, language.extension);
        if (std::error_code missing; fs::exists(fs::symlink_status(file, missing))) {
            files.push_back(file);
        }
    }
    return files;
}

bool is_untouched(const Lab& lab, const fs::path& file) {
    // The size is compared first, since the file may be anything.
    const std::string extension = sim::inputs::extension_of(file);
    const fs::path starter = lab.starter(extension);
    return extension == starter.extension() && fs::is_regular_file(file) &&
           fs::file_size(file) <= 2 * fs::file_size(starter) &&
           text_without_returns(file) == text_without_returns(starter);
}

fs::path choose_answer(const Lab& lab, std::vector<fs::path> files) {
    const fs::path first = files.front();
    std::erase_if(files, [&](const fs::path& file) { return is_untouched(lab, file); });
    if (files.size() > 1) {
        throw Error(fmt::format("{} has several answers, {} and {}: keep one, and rename the other", lab.name,
                                files[0].filename().string(), files[1].filename().string()));
    }
    return files.empty() ? first : files.front();
}

void write_file(const fs::path& path, const std::string& text) {
    fs::create_directories(fs::absolute(path).parent_path());
    console::OutputFiles files;
    files.allow_source(path);
    files.add_text(path, [&] { return text; });
    files.commit();
}

void copy_bytes(const fs::path& from, const fs::path& to) {
    std::ifstream file = sim::inputs::open_file(from);
    write_file(to, {std::istreambuf_iterator<char>(file), {}});
}

void create_lab(const fs::path& folder) {
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
        throw Error(fmt::format("{} exists already: name a new folder for the lab", folder.string()));
    }
    for (const auto& [path, text] : template_files) {
        write_file(folder / fs::path(path).filename(), std::string(text));
    }
}

} // namespace stagesim::tools::course
