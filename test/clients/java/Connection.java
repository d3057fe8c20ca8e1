import chainyard.ApiClient;
import chainyard.ApiException;
import chainyard.model.Problem;
import java.io.IOException;

class Connection {
  static ApiClient open() {
    var client = new ApiClient();
    client.updateBaseUri(System.getenv("CHAINYARD_URL"));
    return client.setRequestInterceptor(
        request -> request.header("Authorization", "Bearer " + System.getenv("CHAINYARD_API_KEY")));
  }

  static void printRefusal(ApiClient client, ApiException refusal) throws IOException {
    var problem = client.getObjectMapper().readValue(refusal.getResponseBody(), Problem.class);
    System.out.printf("refused %d %s %s%n", problem.getStatus(), problem.getCode(), problem.getErrors().get(0).getPath());
  }
}
