#include "tools/lab/grading/autograder.hpp"

#include "sim/inputs/text.hpp"
#include "tools/lab/answers/judge.hpp"
#include "tools/support/console/output_files.hpp"
#include "tools/support/installation/bundle.hpp"
#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::grading {
namespace {

constexpr std::pair<std::string_view, std::string_view> autograder_scripts[] = {
#include "autograder_scripts.inc"
};

} // namespace

void write_autograder(const std::filesystem::path& zip, const std::vector<course::Lab>& labs) {
    const process::TemporaryDirectory work;
    const std::filesystem::path contents = work.path() / "contents";
    const std::filesystem::path draft = work.path() / "autograder.zip";
    console::OutputFiles output(files_of(labs));
    output.add(zip, [&](std::ostream& stream) { stream << sim::inputs::open_file(draft).rdbuf(); });

    for (const auto& [path, text] : autograder_scripts) {
        const std::filesystem::path script = contents / std::filesystem::path(path).filename();
        course::write_file(script, std::string(text));
        permissions(script, std::filesystem::perms::owner_exec, std::filesystem::perm_options::add);
    }
    for (const course::Lab& lab : labs) {
        answers::Judge(lab).write_marking_copy(contents / "course" / lab.name,
                                               sim::inputs::read_text(lab.folder / course::rubric_name));
    }
    installation::bundle(contents / "files/usr/local");

    const process::ProcessResult result = process::run_process(
        {"env", "--chdir=" + contents.string(), "zip", "-1", "--quiet", "--recurse-paths", draft, "."});
    if (!result.succeeded()) {
        throw Error(
            fmt::format("the program zip, from the package of that name, did not pack the autograder: {}{}",
                        result.output, result.errors));
    }
    output.commit();
}

} // namespace stagesim::tools::grading
