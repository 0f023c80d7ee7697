namespace roost::cli {
class CommandLine;
void add_minimize_command(CommandLine& /*line*/) {}
}  // namespace roost::cli
