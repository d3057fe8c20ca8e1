import chainyard.ApiException;
import chainyard.api.ChainsApi;
import chainyard.api.KeysApi;
import chainyard.api.RunsApi;
import chainyard.model.ChatRequest;
import chainyard.model.KeyRequest;
import chainyard.model.RunRequest;
import java.util.Map;

class Service {
  public static void main(String[] arguments) throws Exception {
    var client = Connection.open();
    var chains = new ChainsApi(client);
    var runs = new RunsApi(client);

    var stored = chains.putChain("greeter", Map.of("type", "llm", "prompt", "Greet {{input}}"), null, null, null);
    System.out.println("stored " + stored.getName() + " " + stored.getVersion());

    var run = runs.runChain("greeter", null, null, new RunRequest().inputs(Map.of("input", "Ada")));
    System.out.println("ran " + run.getStatus() + " " + run.getText());

    var first = runs.chat("greeter", new ChatRequest().message("Bo"), null, null);
    var followUp = new ChatRequest().message("Cy").conversationId(first.getConversationId());
    System.out.println("chatted " + runs.chat("greeter", followUp, null, null).getText());

    try {
      chains.putChain("greeter", Map.of("type", "llm", "promt", ""), null, null, null);
    } catch (ApiException refusal) {
      Connection.printRefusal(client, refusal);
    }

    System.out.println("made a key " + new KeysApi(client).createKey(null, new KeyRequest().name("web")).getName());
    var usage = runs.getUsage(null, null, null, "greeter", null, null, null, null);
    System.out.println("counted " + usage.getData().get(0).getRuns());

    System.out.println("\nstreamed " + Streaming.stream(client, "greeter", Map.of("input", "Di")).getStatus());
  }
}
