#include "tools/lab/sandbox/untrusted.hpp"

#include "isa/serialization/exit_status.hpp"
#include "isa/serialization/serialization.hpp"
#include "tools/lab/answers/trial.hpp"
#include "tools/lab/sandbox/caps.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/dsl_files/compile.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

namespace stagesim::tools::sandbox {
namespace {

[[noreturn]] void become_recording(const std::filesystem::path& file) {
    impose(compiler_caps);
    const std::string executable = dsl_files::compile(file, std::filesystem::temp_directory_path(),
                                                      {.include_directories = {"."}, .uses_cache = false})
                                       .executable;
    confine_recording();
    process::become({executable, std::to_string(answers::lab_limits.program_instructions)});
}

} // namespace

std::vector<Kernel> IsolatedWorkshop::compile(const course::Lab& lab, const std::filesystem::path& answer,
                                              unsigned cuda_target) const {
    std::vector<std::string> words{"compile", answers::name_of_copy(answer), std::to_string(cuda_target)};
    std::ranges::copy(lab.rubric.kernels(), std::back_inserter(words));
    std::vector<Kernel> kernels;
    for (isa::Program& program : isa::serialization::deserialize(run_worker(lab, answer, words))) {
        kernels.emplace_back(std::move(program));
    }
    return answers::kernels_named(Module(kernels), lab.rubric.kernels());
}

std::vector<std::string> IsolatedWorkshop::command_prefix(const std::filesystem::path& folder) const {
    return isolated_command(isolation_, folder);
}

int hand_over_kernels(const std::filesystem::path& file, const std::vector<std::string>& names,
                      unsigned cuda_target) {
    try {
        if (file.extension() == ".cpp") {
            become_recording(file);
        }
        impose(importer_caps);
        const Module module =
            import_module(file, {.include_directories = {"."},
                                 .max_program_size = answers::lab_limits.program_instructions,
                                 .compute_capability = cuda_target});
        std::vector<isa::Program> programs;
        for (const std::string& name : names) {
            programs.push_back(answers::kernels_named(module, {name}).front().program());
            // The importer may have found it in a namespace.
            programs.back().name = name;
        }
        console::print(isa::serialization::serialize(programs));
        return 0;
    } catch (const Error& error) {
        console::print(error.what());
        return isa::serialization::recorder_refused;
    }
}

} // namespace stagesim::tools::sandbox
