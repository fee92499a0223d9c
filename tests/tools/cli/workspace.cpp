#include "tests/tools/cli/workspace.hpp"

#include "sim/inputs/text.hpp"
#include "tests/support/catch.hpp"

namespace stagesim::tests {

Workspace::Workspace() {
    std::filesystem::copy("tests/tools/cli/kernels", folder_.path());
}

tools::process::ProcessResult Workspace::shell(const std::string& line) const {
    const std::string preamble =
        R"(ROOT=$PWD; cd "$0" || exit; PATH=$1:$PATH; export XDG_CACHE_HOME=$0/cache; )";
    tools::process::ProcessResult result = tools::process::run_process(
        {"bash", "-c", preamble + line, folder_.path().string(), STAGESIM_PROGRAM_FOLDER},
        {.timeout = std::chrono::minutes(2)});
    REQUIRE(result.ending == tools::process::ProcessResult::Ending::exited);
    UNSCOPED_INFO("$ " << line << "\n" << result.output << result.errors);
    return result;
}

bool Workspace::has(const std::string& name) const {
    return std::filesystem::exists(folder_.path() / name);
}

std::string Workspace::read(const std::string& name) const {
    return sim::inputs::read_text(folder_.path() / name);
}

nlohmann::json Workspace::json(const std::string& name) const {
    return nlohmann::json::parse(read(name));
}

void Workspace::write(const std::string& name, const std::string& text) const {
    std::ofstream(folder_.path() / name) << text;
}

} // namespace stagesim::tests
