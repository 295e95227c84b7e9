import type { Client, Topic, Topics } from './client.ts';

export interface TopicStore extends Pick<Client, 'get' | 'watch'> {
  set<Name extends Topic>(topic: Name, value: Topics[Name]): void;
  topics(): Topic[];
  /** Tells the listeners of what was set. None of them sees half of a change. */
  publish(): void;
}

const blank: Partial<Topics> = {
  connection: { status: 'connecting' },
  pending: [],
  timeline: [],
  sessions: [],
};

export function blankTopic<Name extends Topic>(topic: Name): Topics[Name] {
  return blank[topic] as Topics[Name];
}

export function createTopicStore(): TopicStore {
  const values = new Map<Topic, unknown>();
  const listeners = new Map<Topic, Set<() => void>>();
  const changed = new Set<Topic>();
  return {
    get: <Name extends Topic>(topic: Name) => (values.get(topic) ?? blankTopic(topic)) as Topics[Name],
    topics: () => [...values.keys()],
    set(topic, value) {
      if (value === undefined) values.delete(topic);
      else values.set(topic, value);
      changed.add(topic);
    },
    publish() {
      for (const topic of changed) {
        changed.delete(topic);
        for (const listener of [...(listeners.get(topic) ?? [])]) listener();
      }
    },
    watch(topic, listener) {
      const watching = listeners.get(topic) ?? new Set();
      listeners.set(topic, watching.add(listener));
      return () => {
        if (watching.delete(listener) && watching.size === 0) listeners.delete(topic);
      };
    },
  };
}
