#include "tools/lab/student/student_folder.hpp"

#include "sim/inputs/text.hpp"
#include "tools/lab/answers/judge.hpp"
#include "tools/support/installation/installation.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <sstream>

namespace stagesim::tools::student {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view rules_folder = ".stagesim/labs";
constexpr std::string_view progress_file = ".stagesim/progress.toml";
/// clangd lacks CUDA's and OpenCL's headers here, and would mark every line of such a kernel.
constexpr std::string_view clangd_settings = R"(If:
  PathMatch: .*\.(cu|cl)
Diagnostics:
  Suppress: '*'
)";

fs::path fresh_answer(const fs::path& root, const course::Lab& lab, const fs::path& starter) {
    return (root / lab.name / course::answer_stem).replace_extension(starter.extension());
}

/// Files are picked by name and never by exclusion, so that nothing else in a lab's folder can get out.
void lay_out(const fs::path& root, const course::Lab& lab) {
    const fs::path rules = root / rules_folder / lab.name;
    answers::Judge(lab.as_handed_out())
        .write_marking_copy(rules, course::visible_rubric_text(lab.folder / course::rubric_name));
    for (const std::string& name : lab.rubric.files) {
        course::copy_bytes(lab.folder / name, root / lab.name / name);
    }
    if (fs::exists(lab.folder / course::hints_name)) {
        course::write_file(rules / course::hints_name,
                           sim::inputs::read_text(lab.folder / course::hints_name));
    }
    const std::string handout = sim::inputs::read_text(lab.folder / course::handout_name);
    course::write_file(root / lab.name / course::handout_name, handout);
    for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(lab.folder), {})) {
        const bool is_picture = file.extension() == ".svg" || file.extension() == ".png";
        if (is_picture && handout.find(file.filename().string()) != std::string::npos) {
            fs::copy_file(file, root / lab.name / file.filename());
        }
    }
}

/// Tells an editor's clangd how a DSL file is compiled.
std::string compile_flags() {
    std::string text = "-std=c++20\n";
    for (const fs::path& folder : installation::dsl_toolkit().headers) {
        text += fmt::format("-I{}\n", folder.string());
    }
    return text;
}

fs::path root_here() {
    const std::optional<fs::path> root = StudentFolder::root_above(fs::current_path());
    if (!root) {
        throw Error("this is not a lab folder: go into yours, or make one with 'stagesim lab init DIR'");
    }
    return *root;
}

/// kernel.1.cpp, or else kernel.2.cpp, and so on.
fs::path unused_copy_of(const fs::path& file) {
    for (unsigned number = 1;; ++number) {
        fs::path copy =
            fs::path(file).replace_extension(fmt::format("{}{}", number, file.extension().string()));
        if (!fs::exists(fs::symlink_status(copy))) {
            return copy;
        }
    }
}

} // namespace

std::size_t StudentFolder::initialize(const fs::path& root, const std::vector<course::Lab>& course,
                                      std::string_view extension) {
    if (fs::exists(root) && !fs::is_directory(root)) {
        throw Error(fmt::format("{} is a file: name a folder for the labs", root.string()));
    }
    const process::TemporaryDirectory draft;
    for (const course::Lab& lab : course) {
        lay_out(draft.path(), lab);
        if (const fs::path starter = lab.starter(extension);
            course::sources_named(root / lab.name, course::answer_stem).empty()) {
            course::write_file(fresh_answer(draft.path(), lab, starter), sim::inputs::read_text(starter));
        }
    }
    if (const fs::path above = course.front().folder.parent_path();
        fs::exists(above / course::introduction_name)) {
        course::write_file(draft.path() / course::handout_name,
                           sim::inputs::read_text(above / course::introduction_name));
    }
    course::write_file(draft.path() / course::compile_flags_name, compile_flags());
    course::write_file(draft.path() / ".clangd", std::string(clangd_settings));
    course::write_progress(draft.path() / progress_file, {});
    std::size_t added = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(draft.path())) {
        const fs::path target = root / entry.path().lexically_relative(draft.path());
        if (entry.is_regular_file() && !fs::exists(fs::symlink_status(target))) {
            fs::create_directories(target.parent_path());
            fs::copy_file(entry, target);
            ++added;
        }
    }
    return added;
}

std::optional<fs::path> StudentFolder::root_above(const fs::path& path) {
    for (fs::path folder = path;; folder = folder.parent_path()) {
        if (std::error_code unreadable; fs::is_directory(folder / rules_folder, unreadable)) {
            return folder;
        }
        if (folder == folder.root_path()) {
            return std::nullopt;
        }
    }
}

StudentFolder::StudentFolder() : StudentFolder(root_here()) {}

StudentFolder::StudentFolder(fs::path root)
    : root_(std::move(root)), labs_(course::read_course(root_ / rules_folder)) {}

const course::Lab* StudentFolder::lab_at(const fs::path& path) const {
    const auto found =
        std::ranges::find(labs_, path.lexically_relative(root_).begin()->native(), &course::Lab::name);
    return found == labs_.end() ? nullptr : &*found;
}

void StudentFolder::point_editor_at_headers() const {
    const fs::path file = root_ / course::compile_flags_name;
    if (fs::exists(file)) {
        const std::string text = sim::inputs::read_text(file);
        const auto is_missing_folder = [](std::string_view flag) {
            std::error_code unreadable;
            return flag.starts_with("-I/") && !fs::exists(flag.substr(2), unreadable);
        };
        if (std::ranges::none_of(sim::inputs::split(text, '\n'), is_missing_folder)) {
            return;
        }
    }
    course::write_file(file, compile_flags());
}

const course::Lab& StudentFolder::choose(const std::string& name) const {
    if (!name.empty()) {
        return find_lab(labs_, name);
    }
    if (const course::Lab* const here = lab_at(fs::current_path())) {
        return *here;
    }
    const course::Lab* const unfinished = next();
    return unfinished != nullptr ? *unfinished : labs_.back();
}

const course::Lab* StudentFolder::next() const {
    const auto found = std::ranges::find_if(labs_, [&](const course::Lab& lab) {
        const course::LabProgress last = progress(lab);
        return !last.passed || last.digest != digest(lab);
    });
    return found == labs_.end() ? nullptr : &*found;
}

fs::path StudentFolder::answer(const course::Lab& lab) const {
    const std::vector<fs::path> files = answers(lab);
    if (files.empty()) {
        throw Error(fmt::format("{} is missing: 'stagesim lab reset {}' brings the starter back",
                                fs::relative(fresh_answer(root_, lab, lab.starter())).string(), lab.name));
    }
    return choose_answer(lab, files);
}

std::string StudentFolder::digest(const course::Lab& lab) const {
    std::ostringstream contents;
    for (const fs::path& file : answers(lab)) {
        // An editor may remove the file for a moment as it saves, so one that cannot be read is no error.
        contents << file.filename() << std::ifstream(file).rdbuf();
        contents.clear();
    }
    return fmt::format("{:016x}", std::hash<std::string>()(contents.str()));
}

course::LabProgress StudentFolder::progress(const course::Lab& lab) const {
    return course::read_progress(root_ / progress_file)[lab.name];
}

answers::Verdict StudentFolder::check(const course::Lab& lab) const {
    point_editor_at_headers();
    const std::string checked = digest(lab);
    answers::Verdict verdict = answers::Judge(lab).mark(answer(lab));
    remember(lab, {checked, verdict.marks(), verdict.passes(), progress(lab).hints_shown});
    return verdict;
}

std::vector<std::string> StudentFolder::reveal_hint(const course::Lab& lab) const {
    std::vector<std::string> hints = lab.hints();
    course::LabProgress state = progress(lab);
    state.hints_shown = std::min(state.hints_shown + 1, hints.size());
    remember(lab, state);
    hints.resize(state.hints_shown);
    return hints;
}

std::vector<fs::path> StudentFolder::reset(const course::Lab& lab, std::string extension) const {
    const std::vector<fs::path> files = answers(lab);
    if (!extension.empty() && lab.starter(extension).extension() != extension) {
        throw Error(fmt::format("{} has no {} starter: leave --language out", lab.name, extension));
    }
    if (extension.empty() && !files.empty()) {
        // Of several, the one that was worked on.
        extension = std::ranges::min(files, {}, [&](const fs::path& file) {
                        return is_untouched(lab, file);
                    }).extension();
    }
    const fs::path starter = lab.starter(extension);
    const std::string text = sim::inputs::read_text(starter);
    std::vector<fs::path> copies;
    for (const fs::path& file : files) {
        if (is_untouched(lab, file)) {
            fs::remove(file);
        } else {
            fs::rename(file, copies.emplace_back(unused_copy_of(file)));
        }
    }
    course::write_file(fresh_answer(root_, lab, starter), text);
    remember(lab, {.hints_shown = progress(lab).hints_shown});
    return copies;
}

std::vector<fs::path> StudentFolder::answers(const course::Lab& lab) const {
    std::vector<fs::path> files = course::sources_named(root_ / lab.name, course::answer_stem);
    for (fs::path& file : files) {
        file = file.lexically_relative(fs::current_path());
    }
    return files;
}

void StudentFolder::remember(const course::Lab& lab, const course::LabProgress& progress) const {
    course::Progress all = course::read_progress(root_ / progress_file);
    all[lab.name] = progress;
    write_progress(root_ / progress_file, all);
}

} // namespace stagesim::tools::student
