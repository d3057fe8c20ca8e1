// What every contestant is asked to do, so that all send the model the same words.
export const stages = ["Write an outline about: ", "Write a draft from this outline: ", "Polish this draft: "];

export const desks = {
  billing: "You work at a shop's billing desk.",
  technical: "You work at a shop's technical desk.",
  other: "You work at a shop's front desk.",
};
export const pickADesk = `Choose the desk for the user's message: ${Object.keys(desks).join(", ")}.`;

export const assistant = "You are a helpful assistant.";
export const rememberedExchanges = 5;

export const lookUp = {
  name: "look_up",
  description: "Gives the state of an order",
  run: ({ order }) => `shipped-${order}`,
};
